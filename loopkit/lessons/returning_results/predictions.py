from loopkit.kit import Card, Exchange, Observation, PredictionSpec
from loopkit.lessons import DOCS

HANDLING_CALLS = {"Handling tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}
PAIRING_ERRORS = {"stray result": "unexpected `tool_use_id`", "open call": "without `tool_result` blocks"}


def pairing_error(exchange: Exchange) -> str | None:
    return next((name for name, wording in PAIRING_ERRORS.items() if wording in exchange.error), None)


def what_came_back(seen: Observation) -> str | None:
    if not seen.exchanges:
        return None
    exchange = seen.exchanges[-1]
    if exchange.status != 200:
        return "same role" if "roles must alternate" in exchange.error else pairing_error(exchange)
    return "called again" if exchange.stop_reason == "tool_use" else "answered"


missing_turn = PredictionSpec(
    question="You send the question and the result, without the assistant turn between them. You get:",
    options={
        "A 200, and an answer from the result": "answered",
        "A 200, and the same call again": "called again",
        "A 400 about two user messages in a row": "same role",
        "A 400 about the id in the result": "stray result",
    },
    topic="06.1",
    rests_on=["API"],
    judge=what_came_back,
    explanation=(
        "The API is stateless, so it has no record of the call that it sent you. It looks for that id in "
        "the message before the result, and this request has no call there.\n\n"
        "The error's path is `messages.0.content.1`, although your result is in message 1. The API first "
        "joins neighbouring messages that have the same role."
    ),
    misconceptions={
        "answered": "That would need the server to remember the id. It stores nothing between requests.",
        "called again": "The API does not ignore a result that has no call. The model never saw it.",
        "same role": "The API accepts two user messages in a row. It reads them as one message.",
    },
    evidence="The wording and the path are those of a public recording of the real API, on Haiku 4.5.",
    sources=HANDLING_CALLS,
)


def statuses(seen: Observation) -> tuple[int | None, ...]:
    return tuple(exchange.status for exchange in seen.exchanges)


note_beside_result = PredictionSpec(
    question=(
        "You add a note to the results message, once before the result and once after it. The statuses are:"
    ),
    options={
        "Note before: 200. Note after: 200": (200, 200),
        "Note before: 200. Note after: 400": (200, 400),
        "Note before: 400. Note after: 400": (400, 400),
        "Note before: 400. Note after: 200": (400, 200),
    },
    topic="06.2",
    rests_on=["API"],
    judge=statuses,
    explanation=(
        "Results must come first in their message. With text before them, the API reports that the call "
        "has no result.\n\n"
        "Text after the results is accepted, but it is a risk. If your loop adds text every time, the "
        "model learns to expect more words from the user after a result. It may then send an empty reply, "
        "and wait for those words."
    ),
    misconceptions={
        (200, 200): "Order matters here. The API looks for results only at the start of the message.",
        (
            200,
            400,
        ): "Instructions often go first in a prompt, but here they separate the call from its result.",
        (400, 400): "The API allows text in that message. It enforces only a part of rule two.",
    },
    evidence=(
        "The API's documentation says that the empty reply happens sometimes. In eight public recordings "
        "of such requests, the model answered every time. So the simulator answers too, unless you stage "
        "the empty reply."
    ),
    sources={**HANDLING_CALLS, "Stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


CARDS = [
    Card(
        ["06.1"],
        "A 400 reports an unexpected `tool_use_id` in a `tool_result` block. What did the loop lose?",
        "The assistant turn that made the call. It was never stored, or it was removed later.",
    ),
    Card(
        ["06.2", "review.3"],
        "Every result is in the message, after a short note. A 400 says that they are missing. Why?",
        "Results must come first in the message. After any other block, the API does not find them.",
    ),
    Card(
        ["06.2", "review.5"],
        "Sometimes the reply to a tool result is an empty `end_turn`. What do you look for?",
        "Text of yours after the results. The API accepts it, but it can make the model stop. "
        "Put it in `system`, from the first request.",
    ),
    Card(
        ["06.1"],
        "A 400 says that each `tool_use` must have a single result. What did the loop do?",
        "It stored a result twice, often once when the tool ran and again when the chat was resumed.",
    ),
    Card(
        ["06.1"],
        "Your code puts the current time in `system`. On a newer model, the second request is a 400. Why?",
        "A thinking block's signature ties it to one system prompt. Keep `system` fixed.",
    ),
]
