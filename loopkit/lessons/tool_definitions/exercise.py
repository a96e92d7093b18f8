from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anthropic import BadRequestError

from loopkit.kit import DEFAULT_MODEL, Check, Exercise, Mistake, Trial, exchanges, expect, expect_equal

NAMES = ("code", "level", "target", "amount", "label", "mode")
GOOD = {"string": "west", "integer": 3, "boolean": True, "number": 2.5}
BAD = {"string": 7, "integer": 2.5, "boolean": "yes", "number": "many"}


@dataclass(frozen=True)
class Built:
    """A schema from the learner's function, and what it was asked to describe."""

    schema: Any
    kinds: dict[str, str]
    required: list[str]

    def good_input(self) -> dict[str, Any]:
        return {name: GOOD[kind] for name, kind in self.kinds.items()}

    def expect_verdict(self, arguments: dict[str, Any], is_valid: bool, mistake: str) -> None:
        import fastjsonschema  # Not before a check needs it: the notebook's first cell should be quick.

        verdict = True
        try:
            fastjsonschema.validate(self.schema, arguments, use_default=False, use_formats=False)
        except fastjsonschema.JsonSchemaValueException:
            verdict = False
        expect(
            verdict == is_valid, f"{mistake} The input was `{arguments}`, and your schema `{self.schema}`."
        )


def build(
    trial: Trial, required_count: int = 2, optional_count: int = 2, passes_empty: bool = False
) -> Built:
    count = required_count + optional_count
    kinds = dict(zip(trial.random.sample(NAMES, count), trial.random.sample(list(GOOD), count), strict=True))
    number = trial.random.randrange(100, 999)
    name, description = f"set_valve_{number}", f"Adjust valve {number}."
    pairs = [(argument, (kind, f"The {argument} of valve {number}.")) for argument, kind in kinds.items()]
    required, optional = dict(pairs[:required_count]), dict(pairs[required_count:])
    optional_argument = [optional] if optional or passes_empty else []
    tool = as_sent(trial, trial.call("tool_spec", name, description, dict(required), *optional_argument))

    expect_equal(
        (tool["name"], tool.get("description")), (name, description), "Use the name and description given."
    )
    properties = tool["input_schema"].get("properties", {})
    expect_equal(
        sorted(properties), sorted(kinds), "`properties` should hold every argument, required or optional."
    )
    expect_equal(
        {argument: schema.get("description") for argument, schema in properties.items()},
        {argument: text for argument, (_, text) in pairs},
        "Each argument in `properties` needs its help text as its `description`.",
    )
    return Built(tool["input_schema"], kinds, list(required))


def check_shape(tool: Any) -> None:
    expect(isinstance(tool, dict), f"Return the definition as a dict, not `{type(tool).__name__}`.")
    expect(
        isinstance(tool.get("input_schema"), dict),
        "This API needs the schema as a dict under `input_schema`, at the top level.",
        expected=["name", "description", "input_schema"],
        got=list(tool),
    )
    expect("required" not in tool, "`required` belongs inside `input_schema`, beside `properties`.")
    schema = tool["input_schema"]
    expect(
        not isinstance(schema.get("required"), dict),
        "In the schema, `required` is a list of names, not a dict.",
    )
    properties = schema.get("properties", {})
    expect(
        isinstance(properties, dict) and all(isinstance(each, dict) for each in properties.values()),
        "`properties` should map each argument's name to a dict with a `type` and a `description`.",
    )
    expect(
        not any("required" in each for each in properties.values()),
        "`required` is a list beside `properties`, not a flag inside each argument.",
    )
    expect(
        not any(each.get("description") in list(GOOD) for each in properties.values()),
        "You swapped the two parts of a pair. The type comes first, then the help text.",
    )


def as_sent(trial: Trial, tool: Any) -> Any:
    """The definition as the API received it, after the SDK has converted it to JSON."""
    check_shape(tool)
    client = trial.client()
    try:
        client.messages.create(
            model=DEFAULT_MODEL, max_tokens=100, tools=[tool], messages=[{"role": "user", "content": "Hello"}]
        )
    except BadRequestError:
        raise Mistake(f"The API rejected your definition: {exchanges(client)[-1].error}") from None
    except TypeError as error:
        raise Mistake(f"The SDK cannot send your definition: {error}. Use plain lists and dicts.") from None
    return exchanges(client)[-1].request["tools"][0]


def is_accepted(trial: Trial) -> None:
    build(trial)


def takes_good_input(trial: Trial) -> None:
    built = build(trial)
    everything = built.good_input()
    built.expect_verdict(
        everything, True, "Your schema does not allow a call in which every argument is right."
    )
    least = {name: everything[name] for name in built.required}
    built.expect_verdict(least, True, "Your schema requires an optional argument.")


def refuses_bad_input(trial: Trial) -> None:
    built = build(trial)
    for missing in built.required:
        rest = {name: value for name, value in built.good_input().items() if name != missing}
        built.expect_verdict(rest, False, f"Your schema does not list `{missing}` as required.")
    for name, kind in built.kinds.items():
        mistyped = built.good_input() | {name: BAD[kind]}
        built.expect_verdict(
            mistyped, False, f"`{name}` has type {kind}, but your schema allows another type."
        )


def allows_empty_groups(trial: Trial) -> None:
    build(trial, optional_count=0)
    build(trial, optional_count=0, passes_empty=True)
    for optional_count in (1, 0):
        built = build(trial, required_count=0, optional_count=optional_count)
        built.expect_verdict(
            {}, True, "No argument was required, but your schema does not allow empty input."
        )


make = Exercise(
    name="05-tool-definitions",
    needs=["tool_spec"],
    checks=[
        Check("The API accepts the definition", is_accepted),
        Check("The schema allows good input", takes_good_input),
        Check("It does not allow a missing argument or a wrong type", refuses_bad_input),
        Check("Either group of arguments may be empty", allows_empty_groups),
    ],
    hints=[
        "Copy the shape of `weather_tool` above. Only `properties` and `required` need to be computed.",
        "Both groups go into `properties`. `required | (optional or {})` merges them, even with `None`.",
        'Each pair becomes `{"type": kind, "description": text}`, and `"required"` is `list(required)`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
)
