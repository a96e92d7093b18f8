from anthropic.types.beta import BetaMessage

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

RESULTS = {"Handling tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}


def how_the_run_ended(seen: Observation) -> str:
    if seen.error is None:
        return str(seen.value)
    return type(seen.error).__name__


handlers_without_notes = PredictionSpec(
    question="The handler raises a `TypeError`, because `notes` is missing. The run ends with:",
    options={
        "That `TypeError`, raised to your test": "TypeError",
        'The status `"done"`, so your test passes': "done",
        'The status `"invalid"`, so your test fails': "invalid",
        "A 400, because the call has no result": "BadRequestError",
    },
    topic="capstone.7",
    rests_on=["API"],
    judge=how_the_run_ended,
    explanation=(
        "Your loop sent the exception to the model as an error result. The model told the user about it "
        'and ended its turn, so the status is `"done"`.\n\n'
        "A loop that survives tool errors also hides the bugs in your handlers. So test the results that "
        "were sent, and in production, log every result that has `is_error`."
    ),
    misconceptions={
        "TypeError": "`call_tool` catches every exception of a handler, even one that your own bug causes.",
        "invalid": "That status is for `schema_enforcement_failed`. Every status comes from a stop reason.",
        "BadRequestError": "An error result is a valid answer to a call, so the API accepts it.",
    },
    evidence="The simulated model stops after one such error. A real model may try once or twice more first.",
    sources=RESULTS,
)

error_with_a_trace_id = PredictionSpec(
    question="The model repeats one call without end, and the tool fails each time. The run:",
    options={
        "Raises `Stalled` after 3 requests": "Stalled",
        "Raises `ConnectionError` after 1 request": "ConnectionError",
        'Returns the status `"empty"`': "empty",
        "Raises `CallLimit` after 20 requests": "CallLimit",
    },
    topic="capstone.8",
    rests_on=["staged"],
    judge=how_the_run_ended,
    explanation=(
        "To find a stall, your loop compares the results. The trace id makes each different. To the loop, "
        "that looks like progress. Only the cap ended this run, and you paid for all 20 requests.\n\n"
        "Put ids and times in your log, and keep them out of a result unless the model needs them."
    ),
    misconceptions={
        "Stalled": "A stall needs the same calls and the same results. Read the text of two results.",
        "ConnectionError": "It came from a handler, so it became an error result and the run continued.",
        "empty": "That status needs an `end_turn` with no text. Every reply here stopped with `tool_use`.",
    },
    sources=RESULTS,
)

one_long_result = PredictionSpec(
    question="The first of four results is 1,000 tokens longer. The run's total input grows by about:",
    options={"1,000 tokens": 1000, "2,000 tokens": 2000, "4,000 tokens": 4000, "5,000 tokens": 5000},
    topic="capstone.6",
    rests_on=["API", "staged"],
    judge=lambda seen: round(seen.value, -3),
    explanation=(
        "Four rounds take five requests. Request 2 delivers the long result, and requests 3, 4 and 5 send "
        "it again as history. So you pay for it four times.\n\n"
        "The earlier a result arrives, the more it costs. That is why `search_notes` returns only first "
        "lines. Shorten a result before you send it for the first time."
    ),
    misconceptions={
        1000: "That is true only for a result of the last round. The API stores nothing between requests.",
        2000: "A result does not leave the history after the model has used it.",
        5000: "There are five requests, but the first was sent before any tool had run.",
    },
    sources={"Pricing": DOCS + "about-claude/pricing"},
)


def what_the_runner_did(seen: Observation) -> str | None:
    if seen.error:
        return "raised"
    if seen.value is None:
        return "nothing"
    if not isinstance(seen.value, BetaMessage):
        return None
    return "partial" if seen.value.stop_reason == "max_tokens" else "whole"


runner_at_max_tokens = PredictionSpec(
    question="The first reply stops with `max_tokens`. What does `until_done()` do?",
    options={
        "Returns the partial reply": "partial",
        "Raises an error that names the limit": "raised",
        "Asks again, and returns a whole reply": "whole",
        "Returns `None` in place of a reply": "nothing",
    },
    topic="capstone.9",
    rests_on=["SDK"],
    judge=what_the_runner_did,
    explanation=(
        "The runner continues while there are calls to run or a turn to resume. Any other stop reason ends "
        "its loop, and you get that reply. So it returns a refusal in the same way.\n\n"
        '"Done" means only that the loop has ended. You still have to check `stop_reason`.'
    ),
    misconceptions={
        "raised": "The request got a 200. The SDK raises for a failed request, and the runner adds no check.",
        "whole": "That would spend more than you allowed. The runner never changes your `max_tokens`.",
        "nothing": "The runner discards no reply. It does not decide whether the text is usable.",
    },
    sources={"The tool runner": DOCS + "agents-and-tools/tool-use/tool-runner"},
)

CARDS = [
    Card(
        ["capstone.6"],
        "A run has four rounds. How many times do you pay for the result of the first?",
        "Four times: in the request that delivers it, and in each of the three requests after that.",
    ),
    Card(
        ["capstone.7"],
        'Your test asserts only that the status is `"done"`. Which bugs does it miss?',
        "Every bug in a handler. The exception becomes an error result, and the model ends its turn. "
        "Assert on the calls and results too.",
    ),
    Card(
        ["capstone.8"],
        "A model repeats one failing call until the cap, and your loop never reports a stall. Why?",
        "The error holds an id or a time, so no two results are equal. Keep those in your log.",
    ),
    Card(
        ["capstone.9"],
        "The SDK's tool runner returns a reply from `until_done()`. What must you still check?",
        "Its `stop_reason`. A refusal, a cut-off reply and an unknown stop reason are returned in the same "
        "way as an answer.",
    ),
]
