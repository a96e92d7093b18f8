from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Errors": DOCS + "api/errors"}


def requests_received(seen: Observation) -> int:
    return len(seen.exchanges)


first_prediction = PredictionSpec(
    question="The server answers 529 every time, and you make three attempts. It receives:",
    options={"1 request": 1, "3 requests": 3, "6 requests": 6, "9 requests": 9},
    topic="17.1",
    rests_on=["SDK", "staged"],
    judge=requests_received,
    explanation=(
        "By the time you see an exception, the SDK has tried once and retried twice. It does that for 408, "
        "409, 429 and every 5xx. Your three attempts multiply with its three, against a server that is "
        "already overloaded, and your own log shows only a third of them.\n\n"
        "Keep retries in one place. For most programs that means raising `max_retries`. To do it yourself, "
        "turn the SDK's off with `client.with_options(max_retries=0)`."
    ),
    misconceptions={
        1: "A 529 is not final, and the client remembers no failure. Each attempt starts afresh.",
        3: "That counts your calls to `create`. The SDK retries inside each of them, without a word.",
        6: "`max_retries=2` means two more tries after the first, so three requests for each call.",
    },
    differs="It has you catch the error and retry, and leaves out that the SDK has already done so.",
    sources=SOURCES,
)


def route_and_count(seen: Observation) -> tuple[str, str] | None:
    if not seen.exchanges or seen.exchanges[-1].status == 200:
        return None
    return "escapes" if seen.error else "caught", "one" if len(seen.exchanges) == 1 else "several"


second_prediction = PredictionSpec(
    question="Every connection drops, and you catch `APIStatusError`. The error:",
    options={
        "Escapes, after several requests": ("escapes", "several"),
        "Escapes, after one request": ("escapes", "one"),
        "Is caught, after several requests": ("caught", "several"),
        "Is caught, after one request": ("caught", "one"),
    },
    topic="17.2",
    rests_on=["SDK", "staged"],
    judge=route_and_count,
    explanation=(
        "No response came, so there is no status. The SDK retries a dropped connection as it would a 529, "
        "then raises `APIConnectionError`. That class is a sibling of `APIStatusError`, so your `except` "
        "never sees it.\n\n"
        "Catch both, or their parent `APIError`. A timeout raises `APITimeoutError`, which is a kind of "
        "connection error."
    ),
    misconceptions={
        ("escapes", "one"): "The SDK retries more than statuses. A dropped connection often works next time.",
        ("caught", "several"): "`APIStatusError` covers only failures that came with an HTTP status.",
        ("caught", "one"): "A drop does not count as a 500. A 500 is an answer, and here there was none.",
    },
    differs="It catches only `APIStatusError`, so a network failure goes straight past its handler.",
    sources=SOURCES,
)


CARDS = [
    Card(
        ["17.1"],
        "Your code tries three times. During an outage the server counts nine requests. Why?",
        "The SDK makes three attempts for each of yours. "
        "Retry in one place, around one request and never around the whole run.",
    ),
    Card(
        ["17.2"],
        "You catch `APIStatusError`, and a dropped connection still crashes the agent. Why?",
        "No status came back, so it is an `APIConnectionError`, which is a separate class. Catch both.",
    ),
]
