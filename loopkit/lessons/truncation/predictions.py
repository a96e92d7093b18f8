from json import JSONDecodeError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def fate_of_the_call(seen: Observation) -> str | None:
    if seen.error:
        return "error" if isinstance(seen.error, JSONDecodeError) else None
    last = seen.exchanges[-1]
    calls = [block["input"] for block in last.response["content"] if block["type"] == "tool_use"]
    if not calls:
        return "removed" if last.stop_reason == "max_tokens" else None
    is_whole = calls[-1].keys() >= set(last.request["tools"][0]["input_schema"]["required"])
    return {("max_tokens", False): "incomplete", ("tool_use", True): "complete"}.get(
        (str(last.stop_reason), is_whole)
    )


first_prediction = PredictionSpec(
    question="The output limit falls inside a call's arguments. You receive:",
    options={
        "`max_tokens`, and no call in the content": "removed",
        "`max_tokens`, and an incomplete call": "incomplete",
        "`tool_use`, and the complete call": "complete",
        "A JSON parsing error from the SDK": "error",
    },
    topic="15.1",
    rests_on=["API", "staged"],
    judge=fate_of_the_call,
    explanation=(
        "The block has an id, a name and a well-formed `input`, and the body is missing. Only the stop "
        "reason says that it is half a call. Never run it, and never store it. Drop the reply and send the "
        "same request with a larger `max_tokens`.\n\n"
        "The docs say that the block stays. What its `input` holds is the simulator's guess, the arguments "
        "that were finished: no recording confirms it, and you may well get `{}`."
    ),
    misconceptions={
        "removed": "Nothing tidies the reply. You get what had been written when the tokens ran out.",
        "complete": "A call is output like any other, and `max_tokens` is a hard limit on all of it.",
        "error": "The response as a whole is still valid JSON, so the SDK has nothing to object to.",
    },
    sources={"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


def second_against_first(seen: Observation) -> str | None:
    if seen.exchanges[-1].status == 400:
        return "rejected"
    before, again = seen.value
    if again.stop_reason == "end_turn":
        return "complete"
    growth = again.usage.output_tokens / before.usage.output_tokens
    return "same" if growth == 1 else "longer" if 1.5 < growth < 2.5 else None


second_prediction = PredictionSpec(
    question="You send the same messages with `max_tokens` doubled. The new reply is:",
    options={
        "Cut off at about twice the length": "longer",
        "Complete, and ends with `end_turn`": "complete",
        "Cut off at the same length": "same",
        "A 400, for asking for too much": "rejected",
    },
    topic="15.2",
    rests_on=["API", "staged"],
    judge=second_against_first,
    explanation=(
        "Add the input to the output: both times they come to the size of the window. The reply never "
        "reached `max_tokens`, so raising that changed nothing, and you paid twice for the same fragment.\n\n"
        "This is why there are two stop reasons. `max_tokens` asks for a higher limit. "
        "`model_context_window_exceeded` asks for less input: drop or summarise old turns, or shorten "
        "tool results. The simulator follows the docs here, as none of its recordings shows a full window."
    ),
    misconceptions={
        "longer": "These are two separate limits, and the reply ends at whichever comes first.",
        "complete": "`max_tokens` permits a longer reply. It adds no room to the window.",
        "rejected": "Only the input has to fit. Input plus `max_tokens` may exceed the window.",
    },
    sources={"Context windows": DOCS + "build-with-claude/context-windows"},
)


CARDS = [
    Card(
        ["15.1"],
        "A reply stops with `max_tokens`, and its last block is a call. What do you send next?",
        "The same request with a higher limit. The call may lack arguments, so neither run it nor store it.",
    ),
    Card(
        ["15.2"],
        "A reply stops with `model_context_window_exceeded`. Will doubling `max_tokens` help?",
        "No. The window is full, so send less. Drop old turns, cutting only where a question begins.",
    ),
]
