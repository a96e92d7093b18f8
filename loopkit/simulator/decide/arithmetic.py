"""Reading a sum such as (3 + 5) / 4 as steps for tools to work out. The model computes nothing."""

import re

from loopkit.simulator.decide import lexicon

NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
SPELLED = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "divided by": "/",
    "×": "*",
    "÷": "/",
}
OPERAND = rf"\({{0,9}}{NUMBER}\){{0,9}}"
EXPRESSION = re.compile(rf"(?<![\w.:/-]){OPERAND}(?:(?: ?(?:\*\*|[+*/^%]) ?| - ){OPERAND})+(?![\w/-])")
# In order of precedence: inside brackets, then products, then sums.
STEPS = [
    re.compile(rf"\(({NUMBER}) ?([-+*/]) ?({NUMBER})\)"),
    re.compile(rf"({NUMBER}) ?([*/]) ?({NUMBER})"),
    re.compile(rf"({NUMBER}) ?([-+]) ?({NUMBER})"),
]


def find_expressions(text: str) -> list[str]:
    for spelled, sign in SPELLED.items():
        text = text.replace(f" {spelled} ", f" {sign} ")
    return EXPRESSION.findall(text)


def find_expression(text: str) -> str:
    return next(iter(find_expressions(text)), "")


def next_step(expression: str) -> tuple[str, str, str, str] | None:
    """The left operand, the operator as a word, the right operand, and the rest with {} for the result."""
    for step in STEPS:
        if match := step.search(expression):
            rest = f"{expression[: match.start()]}{{}}{expression[match.end() :]}"
            return match[1], lexicon.OPERATORS[match[2]], match[3], rest
    return None
