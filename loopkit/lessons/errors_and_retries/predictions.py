from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Errors": DOCS + "api/errors"}


def requests_received(seen: Observation) -> int:
    return len(seen.exchanges)


three_attempts = PredictionSpec(
    question="The server answers 529 every time, and you make three attempts. It receives:",
    options={"1 request": 1, "3 requests": 3, "6 requests": 6, "9 requests": 9},
    topic="17.1",
    rests_on=["SDK", "staged"],
    judge=requests_received,
    explanation=(
        "Before you see an exception, the SDK has tried once and retried twice. Your three attempts multiply "
        "with its three, on a server that is already overloaded. Your own log shows only a third of them.\n\n"
        "Keep retries in one place. Usually that means a higher `max_retries`. To write your own, first turn "
        "the SDK's off with `client.with_options(max_retries=0)`."
    ),
    misconceptions={
        1: "The client does not remember a failure. Each attempt sends a new request.",
        3: "That counts only your own attempts. The SDK retries inside each one, and prints nothing.",
        6: "`max_retries=2` means two more tries after the first, so each attempt is three requests.",
    },
    sources=SOURCES,
)


def route_and_count(seen: Observation) -> tuple[str, str] | None:
    if not seen.exchanges or seen.exchanges[-1].status == 200:
        return None
    return "escapes" if seen.error else "caught", "one" if len(seen.exchanges) == 1 else "several"


dropped_connection = PredictionSpec(
    question="Every connection drops, and you catch `APIStatusError`. The error:",
    options={
        "Is not caught, after several requests": ("escapes", "several"),
        "Is not caught, after one request": ("escapes", "one"),
        "Is caught, after several requests": ("caught", "several"),
        "Is caught, after one request": ("caught", "one"),
    },
    topic="17.2",
    rests_on=["SDK", "staged"],
    judge=route_and_count,
    explanation=(
        "No response came, so there is no status. The SDK retries a dropped connection, and then raises "
        "`APIConnectionError`. That is not a subclass of `APIStatusError`, so your `except` misses it.\n\n"
        "Catch both, or their parent `APIError`. A timeout is a kind of connection error."
    ),
    misconceptions={
        ("escapes", "one"): "The SDK also retries a dropped connection, which often works next time.",
        ("caught", "several"): "`APIStatusError` covers only failures that came with an HTTP status.",
        ("caught", "one"): "A dropped connection is not a 500. A 500 is a response, and none came.",
    },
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
    Card(
        ["17.2"],
        "A tool pays a refund, and then the API stays down. What must the exception carry, and why?",
        "The messages. They are the only record that the refund was paid. Without them, a second run pays "
        "it again.",
    ),
]
