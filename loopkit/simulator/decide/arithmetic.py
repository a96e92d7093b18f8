"""Reading a sum such as (3 + 5) / 4 as steps for tools to work out. The model computes nothing."""

import re
from functools import lru_cache

from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import stem, with_hints
from loopkit.simulator.wire import Json

SIGNS = {
    "plus": "+",
    "minus": "-",
    "times": "*",
    "multiplied by": "*",
    "×": "*",
    "x": "*",
    "divided by": "/",
    "÷": "/",
}
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "quotient"}
NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
OPERAND = rf"\({{0,9}}{NUMBER}\){{0,9}}"
EXPRESSION = re.compile(rf"(?<![\w.:/-]){OPERAND}(?:(?: ?(?:\*\*|[+*/^%]) ?| - ){OPERAND}){{1,20}}(?![\w/-])")
PRECEDENCE = [
    re.compile(rf"\(({NUMBER}) ?([-+*/]) ?({NUMBER})\)"),
    re.compile(rf"({NUMBER}) ?([*/]) ?({NUMBER})"),
    re.compile(rf"({NUMBER}) ?([-+]) ?({NUMBER})"),
]


def find_expressions(text: str) -> list[str]:
    for spelled, sign in SIGNS.items():
        text = text.replace(f" {spelled} ", f" {sign} ")
    return EXPRESSION.findall(text)


@lru_cache(maxsize=256)
def sums_for(text: str, tools: Tools) -> tuple[str, ...]:
    return tuple(find_expressions(text)) if any(tool.is_operator for tool in tools) else ()


def work_out_a_sum(turn: Turn, tools: Tools) -> list[Call]:
    """Give the next step of each expression to the two-number tool for its operator."""
    steps = [_next_step(expression, turn, tools) for expression in sums_for(turn.question, tools)]
    return [step for step in steps if step]


def on_the_running_total(tool: Tool, given: Json, turn: Turn) -> list[Call]:
    """In "then divide that by 4" the last result comes first, and the new number second."""
    totals = re.findall(NUMBER, turn.calls[-1].result) if turn.calls else []
    return [_call(tool, totals[-1], str(*given.values()))] if totals and len(given) == 1 else []


def _next_step(expression: str, turn: Turn, tools: Tools) -> Call | None:
    while step := next(filter(None, (pattern.search(expression) for pattern in PRECEDENCE)), None):
        operation = stem(OPERATIONS[step[2]])
        able = [
            tool
            for tool in tools
            if tool.is_operator and operation in with_hints(tool.nouns | tool.described)
        ]
        if not able:
            break
        tool = max(able, key=lambda tool: (tool.is_named_in(turn.question), operation in tool.cues))
        call = _call(tool, step[1], step[3])
        names = {tool.name for tool in able}
        done = [each for each in turn.calls if each.name in names and each.input == call.input]
        if not done:
            return call
        if done[-1].failed or not (numbers := re.findall(NUMBER, done[-1].result)):
            break
        expression = expression[: step.start()] + numbers[-1] + expression[step.end() :]
    return None


def _call(tool: Tool, *operands: str) -> Call:
    return tool.call(
        {each.name: each.convert(text) for each, text in zip(tool.parameters, operands, strict=True)}
    )
