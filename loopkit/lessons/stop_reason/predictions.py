from anthropic import APIResponseValidationError
from pydantic import ValidationError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def false_successes(seen: Observation) -> int:
    return sum(verdict == "answer" for reason, verdict in seen.value.items() if reason != "end_turn")


first_prediction = PredictionSpec(
    question=('Apart from `end_turn`, how many of the stop reasons come out of this code as "answer"?'),
    options={"Six of them": 6, "Five of them": 5, "Two of them": 2, "None of them": 0},
    topic="04.1",
    rests_on=["SDK", "staged"],
    judge=false_successes,
    explanation=(
        "A stop reason is a field in a successful response. Each of these was a 200, the SDK raised "
        "nothing, and all that was not `tool_use` fell through to the last line. Was the refund 12, or "
        "1,250 cut short? Your caller cannot tell.\n\n"
        "The refusal is the most dangerous. A job that stores it as an answer reports a clean run, and "
        "you find the hole in your data weeks later."
    ),
    misconceptions={
        5: "None is held back, not even a refusal or the schema failure. The SDK raises for neither.",
        2: "The two cut-offs get through, and so do pauses, markers, refusals and schema failures.",
        0: "Bad endings do not raise. The SDK raises when a request fails, and these requests succeeded.",
    },
    differs="It lists seven stop reasons. The SDK's `StopReason` also has `schema_enforcement_failed`.",
    sources={"Stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


def what_the_sdk_did(seen: Observation) -> str | None:
    if seen.error:
        return "raises" if isinstance(seen.error, ValidationError | APIResponseValidationError) else None
    if seen.value == seen.exchanges[-1].stop_reason:
        return "passes"
    return {None: "blanks", "end_turn": "defaults"}.get(seen.value)


second_prediction = PredictionSpec(
    question=("The server sends a stop reason that was invented after your SDK was released. The SDK:"),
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
        "The SDK builds its objects without enforcing their types, so that an old client keeps working "
        "when the API gains something new. This value is made up, but a real one would reach you in the "
        "same way.\n\n"
        "So even a branch for every value in today's list is not enough. Only a last branch of your own, "
        "one that raises, will tell you that the list has changed."
    ),
    misconceptions={
        "raises": "The declared type helps your editor. The SDK does not hold the server to it.",
        "blanks": "Nothing is blanked. You see `None` only in a stream that has not ended yet.",
        "defaults": "There is no safe default. `end_turn` would claim a success that nobody reported.",
    },
    sources={"API versions": DOCS + "api/versioning"},
)


CARDS = [
    Card(
        ["04.1"],
        "A loop continues on `tool_use` and returns the text otherwise. What does it pass off as an answer?",
        "Six other endings: the two cut-offs, a pause, a refusal, a stop sequence and a schema failure. "
        "Only `end_turn` means finished.",
    ),
    Card(
        ["04.1"],
        "A reply stops with `schema_enforcement_failed` and holds a call. What do you do with it?",
        "Discard the reply and run nothing. Older material lists seven stop reasons, and this is the eighth.",
    ),
    Card(
        ["04.2"],
        "The API sends a stop reason that is newer than your SDK. What stands between it and your users?",
        "Only your own last branch, so make that raise. The SDK hands over the new string without complaint.",
    ),
    Card(
        ["04.1", "review.1"],
        "A question in the Claude Certified Architect exam asks what should drive a basic loop. "
        "What does it want?",
        "Continue on `tool_use`, finish on `end_turn`, and treat a cap as a guard. "
        "The exam dwells on those two. Your code needs all eight.",
    ),
]
