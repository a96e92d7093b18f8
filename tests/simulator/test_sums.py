"""Every sum that the simulated model attempts comes out right."""

import json
import operator
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopkit.simulator.reply import reply

OPERATIONS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
OPERATIONS["divide"] = operator.truediv
SPELLINGS = {"+": [" plus "], "-": [" minus ", " \u2212 "], "*": [" times ", " × "], "/": [" divided by "]}
FORMATS = [str, "{:,}".format, "The result is {}.".format, lambda number: json.dumps({"result": number})]


def definition(name, description, **types):
    schema = {"type": "object", "properties": {key: {"type": kind} for key, kind in types.items()}}
    return {"name": name, "description": description, "input_schema": schema | {"required": list(types)}}


OPERATORS = [definition(name, f"{name.title()} two numbers.", a="number", b="number") for name in OPERATIONS]
CALCULATOR = [definition("calculator", "Evaluate an expression.", expression="string")]


def solve(question, tools, written=str):
    """The value of the last call, and the final text."""
    messages, value = [{"role": "user", "content": question}], None
    while True:
        request = {"model": "claude-haiku-4-5", "max_tokens": 4000, "messages": messages, "tools": tools}
        content, results = reply(request)["content"], []
        for call in (block for block in content if block["type"] == "tool_use"):
            arguments = call["input"]
            if "expression" in arguments:
                value = eval(arguments["expression"])
            else:
                value = OPERATIONS[call["name"]](arguments["a"], arguments["b"])
            results.append({"type": "tool_result", "tool_use_id": call["id"], "content": written(value)})
        if not results:
            return value, content[-1]["text"]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
        assert len(messages) < 40


@st.composite
def numbers(draw):
    """As Python reads it, and as a person writes it."""
    value = draw(st.integers(-50, 10**7) | st.integers(-9999, 9999).map(lambda cents: cents / 100))
    return str(value), draw(st.sampled_from([str(value), f"{value:,}", re.sub(r"^0\.", ".", str(value))]))


@st.composite
def joined(draw, sides):
    (left, left_said), (right, right_said), sign = draw(sides), draw(sides), draw(st.sampled_from("+-*/"))
    said = draw(st.sampled_from([sign, f" {sign} ", *SPELLINGS[sign]]))
    brackets = draw(st.sampled_from(["{}", "{}", "({})", "-({})"]))
    return brackets.format(f"{left} {sign} {right}"), brackets.format(left_said + said + right_said)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(joined(st.recursive(numbers(), joined, max_leaves=3)), st.booleans(), st.sampled_from(FORMATS))
def test_a_sum_is_right_or_declined(sum_, has_calculator, written):
    python, said = sum_
    try:
        expected = eval(python)
    except ZeroDivisionError:
        return
    value, text = solve(f"What is {said}?", CALCULATOR if has_calculator else OPERATORS, written)
    if value is None:
        assert "-(" in python, "only a negated bracket has no tool"
        assert "simulator" in text
    else:
        assert value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is 10 / 3 * 3?", 10),
        ("What is 1 / 100000 * 2?", 2e-05),
        ("Subtract fifteen from two hundred and five", 190),
        ("Add 3 and 4, then multiply the result by 5.", 35),
        ("What is 15% of 240?", 36),
    ],
)
def test_a_sum_in_words_or_in_steps(question, expected):
    assert solve(question, OPERATORS)[0] == pytest.approx(expected)


@pytest.mark.parametrize("question", ["What is 2 ** 3 + 1?", "What is half of 3 + 4?", "Is 3 + 4 prime?"])
def test_no_part_of_a_sum_is_attempted_without_the_rest(question):
    value, text = solve(question, OPERATORS)
    assert value is None
    assert "simulator" in text


def test_a_result_with_two_numbers_is_not_built_on():
    value, text = solve("What is 2 * 3 + 4?", OPERATORS, "{} (took 12 ms)".format)
    assert value == 6
    assert "simulator" in text


def test_the_description_gives_the_order_of_the_operands():
    backwards = [definition("subtract", "Subtract a from b.", a="number", b="number")]
    assert solve("What is 9 - 2?", backwards)[0] == 2 - 9  # The call has a=2 and b=9.
