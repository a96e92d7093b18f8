from anthropic import APIResponseValidationError
from pydantic import ValidationError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def how_it_ended(seen: Observation) -> str | int | None:
    exchange = seen.exchanges[-1]
    return exchange.stop_reason if exchange.status == 200 else exchange.status


missing_city = PredictionSpec(
    question="The tool requires a city. The user names none, and the model does not guess. You get:",
    options={
        "A 200 that stops with `pause_turn`": "pause_turn",
        "A 200 that stops with `end_turn`": "end_turn",
        "A 200 that stops with `refusal`": "refusal",
        "A 400 about the missing argument": 400,
    },
    topic="04.1",
    rests_on=["API"],
    judge=how_it_ended,
    explanation=(
        "The model wrote that it needs a city, and ended its turn. `end_turn` means only that the user "
        "speaks next. It does not mean that the task succeeded.\n\n"
        "So stop the loop and show the text, but keep the history: the user may answer. To know whether a "
        "task was done, look at which tools ran."
    ),
    misconceptions={
        "pause_turn": "`pause_turn` is only for tools that the API runs. It never means waiting for a user.",
        "refusal": "`refusal` means that a safety policy stopped the reply. Here no policy was involved.",
        400: "The request was valid. A required argument is a rule for the model's call, not for the user.",
    },
    evidence="A live model sometimes guesses a missing argument and calls the tool, instead of asking.",
    sources={"Stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


def what_the_sdk_did(seen: Observation) -> str | None:
    if seen.error:
        return "raises" if isinstance(seen.error, ValidationError | APIResponseValidationError) else None
    if seen.value == seen.exchanges[-1].stop_reason:
        return "passes"
    return {None: "blanks", "end_turn": "defaults"}.get(seen.value)


new_stop_reason = PredictionSpec(
    question="The server sends a stop reason that was invented after your SDK was released. The SDK:",
    options={
        "Raises a validation error": "raises",
        "Gives you the new string": "passes",
        "Gives you `None` in its place": "blanks",
        "Gives you `end_turn` in its place": "defaults",
    },
    topic="04.2",
    rests_on=["SDK", "staged"],
    judge=what_the_sdk_did,
    explanation=(
        "The SDK does not check a response against its types, so that an old client keeps working when "
        "the API adds something.\n\n"
        "So a branch for every value in today's list is not enough. Add a last branch that raises. "
        "Nothing else will tell you that the list has changed."
    ),
    misconceptions={
        "raises": "The declared type helps your editor. The SDK does not enforce it.",
        "blanks": "The SDK replaces nothing. You see `None` only in a streamed reply that has not ended.",
        "defaults": "There is no safe default. `end_turn` would report an ending that did not happen.",
    },
    evidence="`budget_exhausted` is invented. A real new value would reach your code in the same way.",
    sources={"API versions": DOCS + "api/versioning"},
)


CARDS = [
    Card(
        ["04.1"],
        "A job marks a ticket as solved when the reply stops with `end_turn`. What can go wrong?",
        "A question to the user, or an apology, also stops with `end_turn`. It means that the turn is over, "
        "not that the task was done.",
    ),
    Card(
        ["04.1"],
        "A loop continues on `tool_use` and otherwise returns the text. Which other endings become answers?",
        "Two kinds of cut-off reply, a pause, a refusal, a stop sequence and a schema failure. "
        "Only `end_turn` means finished.",
    ),
    Card(
        ["04.1"],
        "A reply stops with `schema_enforcement_failed` and holds a call. What do you do with it?",
        "Discard the reply, and do not run the call.",
    ),
    Card(
        ["04.2"],
        "The API sends a stop reason that is newer than your SDK. What stops it from becoming an answer?",
        "Only a last branch in your own code that raises. The SDK gives you the new string with no error.",
    ),
    Card(
        ["04.1", "review.1"],
        "The Claude Certified Architect exam asks what controls a basic loop. What is the answer?",
        "Continue on `tool_use` and finish on `end_turn`. A limit on requests is only for safety. "
        "Production code also needs the other six stop reasons.",
    ),
]
