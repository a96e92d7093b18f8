"""Reading a sum such as (3 + 5) / 4 as steps for tools to work out. The model computes nothing."""

import re
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import stem, stems, with_hints
from loopkit.simulator.wire import Json

NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
# A sum in words, and the same in signs. N is a number.
WORDINGS = {
    r"(?<=\d),(?=\d{3}\b)": "",
    r" plus ": " + ",
    r" minus ": " - ",
    r" (?:times|multiplied by|[×x]) ": " * ",
    r" (?:divided by|÷) ": " / ",
    r"(?:add|sum|sum of) N, N,? and N": r"\1 + \2 + \3",
    r"(?:add|sum|sum of) N (?:and|to) N": r"\1 + \2",
    r"(?:multiply|product of) N (?:and|by) N": r"\1 * \2",
    r"divide N by N": r"\1 / \2",
    r"subtract N from N": r"\2 - \1",
    r"N(?:%| percent) of N": r"\2 * \1 / 100",
    r"square root of N": r"\1 ** 0.5",
    r"(?:(?<=what is )|(?<=what's )|(?<=calculate )|(?<=compute ))N-N(?!-)": r"\1 - \2",
}
REWRITES = [(re.compile(said.replace("N", f"({NUMBER})")), signs) for said, signs in WORDINGS.items()]
SPELLED = re.compile(rf"\b(?:{'|'.join(lexicon.NUMBERS)})\b")
OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "quotient"}
OPERAND = rf"\({{0,9}}{NUMBER}\){{0,9}}"
EXPRESSION = re.compile(rf"(?<![\w.:/-]){OPERAND}(?:(?: ?(?:\*\*|[+*/^%]) ?| - ){OPERAND}){{1,20}}(?![\w/-])")
PRECEDENCE = [
    re.compile(rf"\(({NUMBER}) ?([-+*/]) ?({NUMBER})\)"),
    re.compile(rf"({NUMBER}) ?([*/]) ?({NUMBER})"),
    re.compile(rf"({NUMBER}) ?([-+]) ?({NUMBER})"),
]


@lru_cache(maxsize=256)
def find_expressions(text: str) -> tuple[str, ...]:
    text = SPELLED.sub(lambda word: str(lexicon.NUMBERS[word[0]]), text.lower())
    if not re.search(r"\d", text):
        return ()
    for wording, signs in REWRITES:
        text = wording.sub(signs, text)
    return tuple(EXPRESSION.findall(text))


def is_operator(tool: Tool) -> bool:
    return bool(_operators((tool,)))


def is_a_sum_for(tools: Tools, text: str) -> bool:
    operators = _operators(tools)
    steps = map(_first_step, find_expressions(text) if operators else ())
    return any(step and step[2] in operators for step in steps)


def work_out_a_sum(turn: Turn, tools: Tools) -> list[Call]:
    """Give the next step of each expression to the two-number tool for its operator."""
    sums = find_expressions(turn.question) if _operators(tools) else ()
    return [step for expression in sums if (step := _next_step(expression, turn, tools))]


def on_the_running_total(tool: Tool, given: Json, last_result: str) -> list[Call]:
    """In "then divide that by 4" the last result comes first, and the new number second."""
    totals = re.findall(NUMBER, last_result)
    numbers = [
        str(given[each.name]) for each in tool.parameters if each.kind == "number" and each.name in given
    ]
    return [_call(tool, given, totals[-1], *numbers)] if totals and len(numbers) == 1 else []


@lru_cache(maxsize=128)
def _operators(tools: Tools) -> dict[str, dict[Tool, Json]]:
    """For each sign, the tools that work it out, with the option that selects it, if they have one."""
    able: dict[str, dict[Tool, Json]] = {}
    for tool in tools:
        if sum(each.kind == "number" for each in tool.parameters) != 2:
            continue
        options = [(each.name, option) for each in tool.parameters for option in each.options]
        for sign, word in OPERATIONS.items():
            chosen = {
                name: option
                for name, option in options
                if option == sign or stem(word) in with_hints(stems(str(option)))
            }
            is_described = (
                stem(word) in with_hints((tool.nouns | tool.described) - stems("calculate"))
                and len(tool.parameters) == 2
            )
            if chosen or is_described:
                able.setdefault(sign, {})[tool] = chosen
    return able


def _first_step(expression: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(expression) for pattern in PRECEDENCE)), None)


def _next_step(expression: str, turn: Turn, tools: Tools) -> Call | None:
    while (step := _first_step(expression)) and (able := _operators(tools).get(step[2])):
        operation = stem(OPERATIONS[step[2]])
        tool = max(able, key=lambda tool: (tool.is_named_in(turn.question), operation in tool.cues))
        call = _call(tool, able[tool], step[1], step[3])
        names = {tool.name for tool in able}
        done = [each for each in turn.calls if each.name in names and each.input == call.input]
        if not done:
            return call
        if done[-1].failed or not (numbers := re.findall(NUMBER, done[-1].result)):
            break
        expression = expression[: step.start()] + numbers[-1] + expression[step.end() :]
    return None


def _call(tool: Tool, given: Json, *operands: str) -> Call:
    numbers = [each for each in tool.parameters if each.kind == "number"]
    return tool.call(
        given | {each.name: each.convert(text) for each, text in zip(numbers, operands, strict=True)}
    )
