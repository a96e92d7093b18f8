from anthropic import APIStatusError
from pydantic import ValidationError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SCHEMA_FAILURES = DOCS + "build-with-claude/structured-outputs/output-that-never-matches"


def last_word(seen: Observation) -> str:
    return str(seen.value.split()[-1])


end_as_a_marker = PredictionSpec(
    question="Your stop sequence is `END`. The text that you get has:",
    options={
        "No prices, and no `END`": "WEEK",
        "No prices, and `END`": "WEEKEND",
        "Both prices, and no `END`": "120",
        "Both prices, and `END`": "END",
    },
    topic="16.1",
    rests_on=["API", "staged"],
    judge=last_word,
    explanation=(
        "The API matches characters, not words. The first `END` was inside `WEEKEND`, so the reply stopped "
        "there, and the marker itself was left out.\n\n"
        "A complete list ends with the same stop reason and marker, so nothing tells you that the prices "
        "are missing. Choose a marker that cannot occur by accident, such as `</prices>`."
    ),
    misconceptions={
        "WEEKEND": "The match was before the prices, but the marker is never part of the text that you get.",
        "120": "That would need a match on whole words. The same characters match anywhere.",
        "END": "The API does not know which `END` you meant. The first match ends the reply.",
    },
    sources={"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


def result_of_parsing(seen: Observation) -> str | None:
    if isinstance(seen.error, ValidationError):
        return "pydantic"
    if seen.error:
        return "API" if isinstance(seen.error, APIStatusError) else None
    return "discarded" if seen.value == "schema_enforcement_failed" else "record"


parsing_half_a_record = PredictionSpec(
    question="The reply stops with `schema_enforcement_failed`, in the middle of its JSON. This code:",
    options={
        "Prints the word `Discarded`": "discarded",
        "Prints a room with no price": "record",
        "Raises the SDK's `APIStatusError`": "API",
        "Raises pydantic's `ValidationError`": "pydantic",
    },
    topic="16.2",
    rests_on=["SDK", "staged"],
    judge=result_of_parsing,
    explanation=(
        "`parse` validates the text before it returns, and it never looks at the stop reason. Half a record "
        "is not valid JSON, so it raises, and your `if` never runs. The same happens after `max_tokens`, or "
        "a refusal that has text.\n\n"
        "To tell these apart, use `create` with `output_config`. Check the stop reason, and then call "
        "`DemoRoom.model_validate_json` yourself."
    ),
    misconceptions={
        "discarded": "That line needs `reply`, and `parse` raised before it could return one.",
        "record": "`parse` does not repair JSON. It gives you a whole record or none.",
        "API": "The status was 200, as it is for every stop reason.",
    },
    sources={"Output that never matches a schema": SCHEMA_FAILURES},
)


CARDS = [
    Card(
        ["16.1"],
        "You stop on `END`, and a reply about weekend rates comes back as `WEEK`. What happened?",
        "A marker matches anywhere, even inside a word, and is left out of the text. "
        "`reply.stop_sequence` says which one matched.",
    ),
    Card(
        ["16.2"],
        "`messages.parse` raises a `ValidationError` about invalid JSON. What may really have happened?",
        "The reply was cut off, refused, or failed schema enforcement. `parse` does not check the stop "
        "reason, so use `create` when you need to know.",
    ),
]
