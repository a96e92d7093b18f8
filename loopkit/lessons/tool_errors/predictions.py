import re

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons.the_loop.predictions import SOURCES


def fate_of_the_pair(seen: Observation) -> str | None:
    if not seen.exchanges:
        return "TypeError" if isinstance(seen.error, TypeError) else None
    last = seen.exchanges[-1]
    if last.status != 200:
        return "400" if "tool_result" in last.error and "content" in last.error else None
    sent = last.messages[-1]["content"][0]["content"]
    return None if not isinstance(sent, str) else "as text" if "False" in sent else "first item"


pair_as_content = PredictionSpec(
    question="The old code puts the whole pair in `content`. You get:",
    options={
        "A 400 about the content": "400",
        "A 200, with the pair as text": "as text",
        "A 200, with the first item": "first item",
        "A `TypeError` before sending": "TypeError",
    },
    topic="12.1",
    rests_on=["SDK", "API"],
    judge=fate_of_the_pair,
    explanation=(
        'JSON has no tuples, so the SDK sent the list `["23C and raining", false]`. The API reads a list in '
        "`content` as content blocks, and its first item is not one.\n\n"
        "Unpack the pair. A dict or a number gets a 400 in the same way, so send those as JSON text."
    ),
    misconceptions={
        "as text": "The SDK never calls `str` for you. It writes what you give it as JSON.",
        "first item": "The SDK does not know what your pair means, so it does not unpack it.",
        "TypeError": "The SDK's types are hints for your editor. Nothing checks them at run time.",
    },
    sources=SOURCES,
)


def fate_of_the_timeout(seen: Observation) -> str | None:
    if isinstance(seen.error, TimeoutError):
        return "TimeoutError"
    last = seen.exchanges[-1]
    if last.status != 200:
        return "400" if "content" in last.error else None
    if last.stop_reason == "tool_use":
        return "retry"
    return "named" if re.search("timed? ?out", str(last.response["content"]), re.IGNORECASE) else None


timeout_as_error = PredictionSpec(
    question="The tool raises `TimeoutError()`. You send what `dispatch` returns, and get:",
    options={
        "A 200 and a second attempt": "retry",
        "A 400 about the result": "400",
        "A 200 that names the timeout": "named",
        "A `TimeoutError` from the SDK": "TimeoutError",
    },
    topic="12.2",
    rests_on=["API"],
    judge=fate_of_the_timeout,
    explanation=(
        "`str` of an exception is only its message, and this one has none. The API rejects an error result "
        "that is empty. So `dispatch` caught the timeout, but the run still failed.\n\n"
        'Start with the name of the class, as in `f"{type(error).__name__}: {error}"`.'
    ),
    misconceptions={
        "retry": "`is_error` alone is not enough. The request was rejected before the model read it.",
        "named": "A traceback prints the class name, and so does `repr`. `str` leaves it out.",
        "TimeoutError": "`dispatch` caught it. `is_error` is for the model, and the SDK ignores it.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["12.1"],
        'Your function returns `("31C", False)`, and the loop puts that in `content`. What happens?',
        "The SDK sends it as a JSON list, and the API answers 400. "
        "Content is a string or a list of blocks, with `is_error` beside it.",
    ),
    Card(
        ["12.2"],
        "A 400 says that content cannot be empty if `is_error` is true. It happens only on timeouts. Why?",
        "`str(TimeoutError())` is empty. Include the exception's class, and say whether trying again may "
        "help.",
    ),
]
