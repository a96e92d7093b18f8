from anthropic import APIConnectionError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Streaming": DOCS + "build-with-claude/streaming"}
EVIDENCE = "No recording of the real API shows a stream that fails."


def requests_and_escape(seen: Observation) -> tuple[int, bool]:
    return len(seen.exchanges), seen.error is not None


overload_in_a_stream = PredictionSpec(
    question="Every stream is overloaded after its first words. What happens to the error?",
    options={
        "It is caught, after 3 requests": (3, False),
        "It is caught, after 1 request": (1, False),
        "It is not caught, after 3 requests": (3, True),
        "It is not caught, after 1 request": (1, True),
    },
    topic="streaming.1",
    rests_on=["SDK", "staged"],
    judge=requests_and_escape,
    explanation=(
        "The status, 200, was sent before the first event. The SDK uses the status to choose an "
        "exception's class, and to decide whether to retry. The status 200 has no class of its own. So "
        "for the `error` event, the SDK raises the general `APIStatusError`, with `status_code` 200. It "
        "does not retry.\n\n"
        "Catch `APIError` while you read a stream, and send the request again yourself. After an `error` "
        "event, `error.type` gives the kind of failure."
    ),
    misconceptions={
        (3, False): "That happens when the status is 529. This response already had the status 200.",
        (1, False): "`OverloadedError` is the class for the status 529, and this status is 200.",
        (3, True): "The SDK retries only until a 200 arrives. Your code has already used some of this reply.",
    },
    evidence=EVIDENCE,
    sources=SOURCES,
)


def fate_of_the_half_call(seen: Observation) -> str | None:
    if seen.error:
        is_lost = isinstance(seen.error, APIConnectionError)
        return "connection" if is_lost else "json" if isinstance(seen.error, ValueError) else None
    calls = [block for block in seen.value.content if block.type == "tool_use"]
    return "no call" if not calls else "half" if "amount" not in calls[0].input else None


early_end_in_a_call = PredictionSpec(
    question="The response ends in the middle of the call's JSON. `get_final_message()`:",
    options={
        "Raises a connection error": "connection",
        "Returns a call that lacks `amount`": "half",
        "Raises an error about invalid JSON": "json",
        "Returns the text, and drops the call": "no call",
    },
    topic="streaming.2",
    rests_on=["SDK", "staged"],
    judge=fate_of_the_half_call,
    explanation=(
        "The SDK builds the message from the events that arrived, and does not check that the stream was "
        "complete. It keeps each argument that was complete. This tool requires only `order`, so the call "
        "fits its schema. With no `amount`, the tool would refund the whole price instead of $5.\n\n"
        "The stop reason is `None`, because `message_delta` never arrived. The last event, "
        "`message_stop`, did not arrive either. Use a reply only if it has a stop reason, or its "
        "`message_stop` has arrived."
    ),
    misconceptions={
        "connection": (
            "The SDK raises that error when the connection breaks. This response was closed in the normal "
            "way."
        ),
        "json": (
            "The SDK parses unfinished JSON on purpose, so that a program can show the arguments as they "
            "arrive."
        ),
        "no call": (
            "The SDK added the call to the message at `content_block_start`, and nothing removes the call."
        ),
    },
    evidence=EVIDENCE,
    sources=SOURCES,
)


CARDS = [
    Card(
        ["streaming.1"],
        "The API is overloaded in the middle of a stream. What does the SDK raise, and does it retry?",
        "`APIStatusError` with the status 200. `except OverloadedError` does not catch it. The SDK does not "
        "retry.",
    ),
    Card(
        ["streaming.2"],
        "A stream ended with no exception. How do you know that the reply is whole?",
        "It has a stop reason, or its `message_stop` event arrived. After an early end, both are missing, "
        "and a call may lack arguments.",
    ),
]
