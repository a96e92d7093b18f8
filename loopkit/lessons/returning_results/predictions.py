from loopkit.kit import Card, Exchange, Observation, PredictionSpec
from loopkit.lessons import DOCS

HANDLING_CALLS = {"Handling tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}
PAIRING_ERRORS = {"stray result": "unexpected `tool_use_id`", "open call": "without `tool_result` blocks"}


def pairing_error(exchange: Exchange) -> str | None:
    return next((name for name, wording in PAIRING_ERRORS.items() if wording in exchange.error), None)


def fate_of_the_result(seen: Observation) -> str | None:
    exchange = seen.exchanges[-1]
    if exchange.status != 200:
        return pairing_error(exchange)
    return "asked again" if exchange.stop_reason == "tool_use" else "answered"


first_prediction = PredictionSpec(
    question=("You send the question and the result, without the assistant turn between them. You get:"),
    options={
        "A 200: the answer uses the result": "answered",
        "A 200: the tool is requested again": "asked again",
        "A 400: a result has an unexpected id": "stray result",
        "A 400: a call was left without its result": "open call",
    },
    topic="06.1",
    rests_on=["API"],
    judge=fate_of_the_result,
    explanation=(
        "The API has no record of the call that it sent you. It can look for that id only in the message "
        "before the result, and this request holds no call at all. You will make this mistake at some "
        "point, and it is a good one to make: it fails at once and names the id.\n\n"
        "The path says `messages.0.content.1`, although your result is in message 1. The API merges "
        "neighbouring messages of one role before it counts, so the result became the second block of "
        "your question."
    ),
    misconceptions={
        "answered": "That would need the server to remember the id. It keeps nothing between requests.",
        "asked again": "A stray result is not dropped. The request fails before the model sees any of it.",
        "open call": "That is the other pairing error. It needs a call in the request, and you removed it.",
    },
    differs="It expects the other pairing error here. A recording of the real API shows this one.",
    sources=HANDLING_CALLS,
)

second_prediction = PredictionSpec(
    question=(
        "You add a note to the results message, once before the result and once after it. The statuses are:"
    ),
    options={
        "200 before, 200 after": (200, 200),
        "200 before, 400 after": (200, 400),
        "400 before, 400 after": (400, 400),
        "400 before, 200 after": (400, 200),
    },
    topic="06.2",
    rests_on=["API"],
    explanation=(
        "Results must open their message. With text in front, the API reports the call as unanswered, "
        "even though its result is one block further on.\n\n"
        "Text behind the results is legal, and that is the risk. It reads as the user speaking up after "
        "the tool. Show the model that pattern and it can conclude that the user speaks next, and end its "
        "turn with nothing: an `end_turn` of two or three tokens. The agent seems to have given up.\n\n"
        "How often is not known. The docs say sometimes, and in eight public recordings of such requests "
        "the model carried on every time. So the simulator does too, unless you stage the silence."
    ),
    misconceptions={
        (200, 200): "Order matters here. The API looks for results only at the start of the message.",
        (200, 400): "Instructions often go first in a prompt, but here they part the call from its result.",
        (400, 400): "Text is not banned from that message. Half of rule two is advice that nothing enforces.",
    },
    sources={**HANDLING_CALLS, "Stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


CARDS = [
    Card(
        ["06.1"],
        "A 400 reports an unexpected `tool_use_id` in a `tool_result` block. What did the loop lose?",
        "The assistant turn that made the call. It was never stored, or trimming cut it away.",
    ),
    Card(
        ["06.2", "review.3"],
        "Every result is in the message, behind a short note. A 400 says that they are missing. Why?",
        "Results must open the message. After any other block they do not count.",
    ),
    Card(
        ["06.2", "review.5"],
        "Now and then, the reply to a tool result is an empty `end_turn`. What do you look for?",
        "Text of yours after the results. The API accepts it, but it can cue the model to stop. "
        "Move it to `system`.",
    ),
    Card(
        ["06.1"],
        "A 400 says that each `tool_use` must have a single result. What did the loop do?",
        "It wrote a result twice, often once when it ran the tool and again when it saved or resumed the "
        "chat.",
    ),
]
