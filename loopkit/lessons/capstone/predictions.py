from anthropic import BadRequestError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

RESULTS = {"Handling tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}
STOP_REASONS = {"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"}


def how_loud(seen: Observation) -> str | None:
    if isinstance(seen.error, BadRequestError):
        return "rejected"
    if isinstance(seen.error, RuntimeError):
        return "raised"
    return "returned" if seen.error is None and seen.exchanges else None


lost_turn = PredictionSpec(
    question="1. The loop stores the results but not the assistant's turn. That is:",
    options={
        "Loud: a 400 from the API": "rejected",
        "Loud: the loop's own error": "raised",
        "Quiet: a normal return": "returned",
    },
    topic="capstone.1",
    rests_on=["API"],
    judge=how_loud,
    explanation=(
        "The result names a call that is nowhere in the request, and the API keeps no record of its own. "
        "The error says so on the first run, with the place and the id."
    ),
    misconceptions={
        "raised": "The loop would reach its cap only if the requests went through.",
        "returned": "The server does not remember the call, so it has nothing to match the result with.",
    },
    sources=RESULTS,
)

missing_result = PredictionSpec(
    question="2. A reply holds two calls and the loop answers one. That is:",
    options={
        "Loud: a 400 from the API": "rejected",
        "Loud: the loop's own error": "raised",
        "Quiet: a normal return": "returned",
    },
    topic="capstone.2",
    rests_on=["API"],
    judge=how_loud,
    explanation=(
        "Every call needs its result in the very next message. The error names the id that you skipped. It "
        "is loud, but only once a reply holds two calls, which a quick test may never provoke."
    ),
    misconceptions={
        "raised": "The model never gets to ask again. The request is checked before the model reads it.",
        "returned": "A result is never optional. The API does not let the model answer from half of them.",
    },
    sources=RESULTS,
)

text_after_results = PredictionSpec(
    question="3. The loop adds a line of text after the results. That is:",
    options={
        "Loud: a 400 from the API": "rejected",
        "Loud: the loop's own error": "raised",
        "Quiet: a normal return": "returned",
    },
    topic="capstone.3",
    rests_on=["API"],
    judge=how_loud,
    explanation=(
        "Text after the results is allowed, so nothing warns you. Read the stop reason and the output "
        "tokens. The documentation says that such a note can lead to an `end_turn` of two or three tokens "
        "with no answer in it. That is occasional, and the simulator does it only when staged."
    ),
    misconceptions={
        "rejected": "Text before the results is a 400. Text after them is allowed.",
        "raised": "The model still ends its turn, so the loop sees a normal ending, even with no answer.",
    },
    sources=STOP_REASONS,
)

cap_of_one = PredictionSpec(
    question="4. The cap is one call and the question needs a tool. That is:",
    options={
        "Loud: a 400 from the API": "rejected",
        "Loud: the loop's own error": "raised",
        "Quiet: a normal return": "returned",
    },
    topic="capstone.4",
    rests_on=["API"],
    judge=how_loud,
    explanation=(
        "The one call went on asking for the tool, so none was left for reading its result. This is loud "
        "only because the loop raises at its cap. With a `return` on that line it would be quiet."
    ),
    misconceptions={
        "rejected": "The cap is in your code. The API saw one good request.",
        "returned": "An answer takes a second model call, and the cap allows one.",
    },
    sources=RESULTS,
)

cut_off = PredictionSpec(
    question="5. `max_tokens` is 10 and the answer is long. That is:",
    options={
        "Loud: a 400 from the API": "rejected",
        "Loud: the loop's own error": "raised",
        "Quiet: a normal return": "returned",
    },
    topic="capstone.5",
    rests_on=["API"],
    judge=how_loud,
    explanation=(
        "A cut-off reply is a 200 with text in it. Only `stop_reason` tells it from a short answer, and this "
        "loop treats everything but `tool_use` as the end."
    ),
    misconceptions={
        "rejected": "The API cannot know the length in advance. It writes until the limit and stops.",
        "raised": "This loop has no branch for `max_tokens`, so the reply takes the exit meant for answers.",
    },
    sources=STOP_REASONS,
)


def nearest_multiple(seen: Observation) -> float | None:
    return next((multiple for multiple in (2.5, 3, 4, 6) if abs(seen.value / multiple - 1) < 0.08), None)


four_rounds = PredictionSpec(
    question="Compared with one round, four rounds are billed in total for about:",
    options={
        "2.5 times the input tokens": 2.5,
        "3 times the input tokens": 3,
        "4 times the input tokens": 4,
        "6 times the input tokens": 6,
    },
    topic="capstone.6",
    rests_on=["API"],
    judge=nearest_multiple,
    explanation=(
        "Five calls against two is 2.5 times as many, and each call is larger than the one before, because "
        "it carries every earlier round again.\n\n"
        "With notes this short, most of each request is still the tools. Let a tool return a few pages, or "
        "let the run go on for twenty rounds, and the history becomes most of the bill."
    ),
    misconceptions={
        2.5: "That is the ratio of the calls. It would hold if every request had the same size.",
        4: "That counts rounds. You pay by the call, and the answer adds one call to each run.",
        6: "The square law needs the history to outweigh the rest. Here the tools are most of each request.",
    },
    sources={"Pricing": DOCS + "about-claude/pricing"},
)

CARDS = [
    Card(
        ["capstone.1", "capstone.2", "capstone.4"],
        "A loop loses an assistant turn, leaves a call unanswered, or reaches its cap. Who tells you?",
        "The API answers the first two with a 400. The cap is reported only if your own loop raises.",
    ),
    Card(
        ["capstone.3", "capstone.5"],
        "Name two faults of a loop that cause no error and can still spoil the answer.",
        "Text after the tool results, and a reply that `max_tokens` cut off. Both requests get a 200.",
    ),
    Card(
        ["capstone.6"],
        "Why does the bill for input grow faster than the number of requests in a run?",
        "Each request sends the tools and all earlier rounds again, so it is larger than the one before.",
    ),
]
