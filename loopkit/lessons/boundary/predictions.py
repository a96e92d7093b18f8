from fastjsonschema import JsonSchemaValueException

from loopkit.kit import Card, Observation, PredictionSpec


def fate_of_the_extra_argument(seen: Observation) -> str | None:
    if seen.error:
        is_invalid = isinstance(seen.error, JsonSchemaValueException)
        return "validator" if is_invalid else "handler" if isinstance(seen.error, TypeError) else None
    return "passed" if seen.value.startswith("Paid") else "removed"


an_extra_argument = PredictionSpec(
    question="The model adds `approved`, which the schema does not list. What happens?",
    options={
        "The handler gets it, and pays": "passed",
        "It is dropped, and nothing is paid": "removed",
        "The validator raises an exception": "validator",
        "The handler raises `TypeError`": "handler",
    },
    topic="boundary.1",
    rests_on=["staged"],
    judge=fate_of_the_extra_argument,
    explanation=(
        "`properties` describes the keys that it lists, and JSON Schema allows all other keys too. So the "
        "call is valid. `**call.input` then lets the model set any parameter of your function, even one "
        "that you never offered.\n\n"
        'Validate with `"additionalProperties": False`. And never take an approval from an argument, '
        "because the model writes the arguments."
    ),
    misconceptions={
        "removed": (
            "Without `strict`, the API does not force a call to match the schema. `validate` removes nothing."
        ),
        "validator": 'The validator would raise only if the schema had `"additionalProperties": False`.',
        "handler": "Python knows nothing of the schema, and the function has a parameter with that name.",
    },
    evidence=(
        "The validator and the handler really ran. The call is staged. A real model seldom adds an "
        "argument, but a prompt injection can ask for one."
    ),
    sources={"JSON Schema: objects": "https://json-schema.org/understanding-json-schema/reference/object"},
)


waiting_for_a_slow_handler = PredictionSpec(
    question="The handler needs 1 second, and your timeout is 0.1 seconds. At the end, `events` holds:",
    options={
        'Only "gave up"': ("gave up",),
        '"gave up", then "paid"': ("gave up", "paid"),
        '"paid", then "gave up"': ("paid", "gave up"),
        'Only "paid"': ("paid",),
    },
    needs_overlap=True,
    topic="boundary.2",
    explanation=(
        "`future.result` raises after 0.1 seconds, but Python cannot stop a thread. The `with` block does "
        "not end until the pool's threads have finished. So you waited the full second, the refund was "
        "paid, and then you reported a failure.\n\n"
        "To stop waiting at the timeout, use `pool.shutdown(wait=False)` in place of `with`. The handler "
        "keeps running, so tell the model that the call may still take effect. Otherwise the model may ask "
        "for the refund again."
    ),
    misconceptions={
        ("gave up",): "After a timeout, you stop waiting for the result. But the handler keeps running.",
        ("gave up", "paid"): (
            "The `except` runs only after the `with` block has ended, and the `with` block waits for the "
            "handler."
        ),
        ("paid",): (
            "`future.result` did raise after 0.1 seconds. The exception reached the `except` later, when "
            "the `with` block ended."
        ),
    },
    evidence="This is the behaviour of Python itself, which ran here. No request was sent.",
    sources={"concurrent.futures": "https://docs.python.org/3/library/concurrent.futures.html"},
)


CARDS = [
    Card(
        ["boundary.1"],
        "A call passes validation, and sets a parameter that your schema does not list. What was missing?",
        '`"additionalProperties": False`. Without it, JSON Schema allows every key that it does not list.',
    ),
    Card(
        ["boundary.1"],
        "A tool's result tells the model to pay a stranger. What is sure to stop the payment?",
        "Only code that checks the call before the handler runs: a limit, a permission check or a person's "
        "approval. A prompt only lowers the risk.",
    ),
    Card(
        ["boundary.2"],
        "You stop waiting for a handler. What do you tell the model?",
        "That the call timed out and may still take effect. Python cannot stop the handler's thread.",
    ),
]
