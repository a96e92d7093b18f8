from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anthropic import BadRequestError

from loopkit.kit import DEFAULT_MODEL, Check, Exercise, Trial, exchanges, expect, expect_equal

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
        import jsonschema_rs  # Not before a check needs it: the notebook's first cell should be quick.

        verdict = jsonschema_rs.is_valid(self.schema, arguments)
        expect(
            verdict == is_valid, f"{mistake} The input was `{arguments}`, and your schema `{self.schema}`."
        )


def build(trial: Trial, required_count: int = 2, optional_count: int = 2) -> Built:
    count = required_count + optional_count
    kinds = dict(zip(trial.random.sample(NAMES, count), trial.random.sample(list(GOOD), count), strict=True))
    number = trial.random.randrange(100, 999)
    name, description = f"set_valve_{number}", f"Adjust valve {number}."
    pairs = [(argument, (kind, f"The {argument} of valve {number}.")) for argument, kind in kinds.items()]
    required, optional = dict(pairs[:required_count]), dict(pairs[required_count:])
    tool = trial.call("tool_spec", name, description, dict(required), *([optional] if optional else []))

    check_accepted(trial, tool)
    expect_equal(
        (tool["name"], tool.get("description")), (name, description), "Use the name and description given."
    )
    properties = tool["input_schema"].get("properties", {})
    expect_equal(
        {argument: schema.get("description") for argument, schema in properties.items()},
        {argument: text for argument, (_, text) in pairs},
        "`properties` should hold each argument, with its help text as the `description`.",
    )
    return Built(tool["input_schema"], kinds, list(required))


def check_accepted(trial: Trial, tool: Any) -> None:
    expect(isinstance(tool, dict), f"Return the definition as a dict, not `{type(tool).__name__}`.")
    keys = ["name", "description", "input_schema"]
    expect(
        "input_schema" in tool,
        "This API wants `input_schema` at the top level.",
        expected=keys,
        got=list(tool),
    )
    properties = tool["input_schema"].get("properties", {})
    expect(
        not any(isinstance(each, dict) and "required" in each for each in properties.values()),
        "`required` is a list beside `properties`, not a flag inside each one.",
    )
    client = trial.client()
    with suppress(BadRequestError):
        client.messages.create(
            model=DEFAULT_MODEL, max_tokens=100, tools=[tool], messages=[{"role": "user", "content": "Hello"}]
        )
    error = exchanges(client)[-1].error
    expect(not error, f"The API rejected your definition: {error}")


def is_accepted(trial: Trial) -> None:
    build(trial)


def takes_good_input(trial: Trial) -> None:
    built = build(trial)
    everything = built.good_input()
    built.expect_verdict(everything, True, "A call with every argument right was refused.")
    least = {name: everything[name] for name in built.required}
    built.expect_verdict(least, True, "A call without the optional argument was refused.")


def refuses_bad_input(trial: Trial) -> None:
    built = build(trial)
    for missing in built.required:
        rest = {name: value for name, value in built.good_input().items() if name != missing}
        built.expect_verdict(rest, False, f"A call without the required `{missing}` got through.")
    for name, kind in built.kinds.items():
        mistyped = built.good_input() | {name: BAD[kind]}
        built.expect_verdict(mistyped, False, f"`{name}` has type {kind}, but another type got through.")


def allows_empty_groups(trial: Trial) -> None:
    build(trial, optional_count=0)
    for optional_count in (1, 0):
        built = build(trial, required_count=0, optional_count=optional_count)
        built.expect_verdict({}, True, "Nothing was required, but an empty input was refused.")


make = Exercise(
    name="05-tool-definitions",
    needs=["tool_spec"],
    checks=[
        Check("The API accepts the definition", is_accepted),
        Check("Good input is valid", takes_good_input),
        Check("A missing or mistyped argument is not", refuses_bad_input),
        Check("Either group of arguments may be empty", allows_empty_groups),
    ],
    hints=[
        "Aim for the shape of `weather_tool` above. Only `properties` and `required` take any work.",
        "Both groups go into `properties`. `required | (optional or {})` merges them, even with `None`.",
        'Each pair becomes `{"type": kind, "description": text}`, and `"required"` is `list(required)`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
)
