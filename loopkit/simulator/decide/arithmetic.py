"""A sum such as (3 + 5) / 4, as calls to a calculator or to two-number tools. The model computes nothing."""

import ast
import re
from contextlib import suppress

from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Declined, Turn
from loopkit.simulator.decide.words import NUMBER, SPELLED_NUMBER, clip, content_words, stems, to_number
from loopkit.simulator.wire import Json

# A sum in words, and the same in signs. N is a number, and _ is the last result.
WORDINGS = {
    r"^use .*? (?:to|on|for) |^(?:what(?: is|['’]?s)|how much is|tell me|find|give me) ": "",
    r"^(?:calculate|compute|evaluate|work out|solve):? |,? (?:using|with) (?:a|the|your) [\w ]+$": "",
    r"\b(?:the (?:result|answer|total)|that(?: result| number)?|it)\b": "_",
    r"(?<=\d),(?=\d{3}\b)|[$€£]| ?=$| (?:together|for me)$|\bthe ": "",
    r"\^| to power of ": " ** ",
    r"\bplus\b": "+",
    r"\bminus\b|\u2212": "-",
    r" (?:times|multiplied by) |(?<=[\d)]) ?[×x] ?(?=[-\d(._])": " * ",
    r" divided by |÷": " / ",
    r"^(add|subtract) N$": r"\1 \2 to _",
    r"^(multiply|divide) by": r"\1 _ by",
    r"^(?:add|sum(?: of)?) +N (?:and|to|\+) +N$": r"\1 + \2",
    r"^(?:multiply|product of) +N (?:and|by|with) +N$": r"\1 * \2",
    r"^divide +N by +N$": r"\1 / \2",
    r"^subtract +N (?:from|to) +N$": r"\2 - \1",
    r"^N(?:%| percent) of N$": r"\2 * \1 / 100",
    r"square root of N$": r"sqrt(\1)",
    r"  +": " ",
}
OPERATORS = {ast.Add: "+ add addition sum plus", ast.Sub: "- subtract subtraction difference minus"}
OPERATORS |= {ast.Mult: "* multiply multiplication product times", ast.Div: "/ divide division quotient"}
MATH_WORDS = "two numbers integers values together first second one another other floats e"
A_SUM = re.compile(r"(?:[-+*/%()\d._ ]|(?<=\d)e(?=-?\d)|\bpi\b|(?:sqrt|sin|cos|tan|log|exp|abs)\()+")


def read_sums(clause: str) -> list[str]:
    """The sums that a clause asks for, if it asks for nothing else."""
    text = re.sub(SPELLED_NUMBER, lambda match: str(to_number(match[0])), clip(clause, 300).lower())
    for wording, signs in WORDINGS.items() if re.search(r"\d", text) else ():
        text = re.sub(wording.replace("N", f"({NUMBER}|_)"), signs, text)
    sums = [each.strip() for each in text.split(" and ")]
    with suppress(SyntaxError):
        trees = [A_SUM.fullmatch(each) and ast.parse(each, mode="eval").body for each in sums]
        return sums if all(isinstance(tree, ast.BinOp | ast.Call) for tree in trees) else []
    return []


def work_out(sums: list[str], turn: Turn) -> None:
    """Nothing is called unless the tools can work out the whole sum."""
    tools = tuple(sorted(turn.tools, key=lambda tool: not tool.is_named_in(clip(turn.question))))
    calculators = [(tool, each.name) for tool in tools for each in tool.takes("expression")]
    for text in sums:
        if "_" in text:
            before = turn.done[-1].result if turn.done else next(turn.said(), ("", ""))[1]
            last = _number_in(before.rpartition("returned:")[2])
            if turn.due or last is None:
                raise Declined("I cannot tell which number the last result was")
            text = text.replace("_", f"({last})" if last < 0 else str(last))
        tree = ast.parse(text, mode="eval").body
        steps = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
        has_operators = all(re.fullmatch(NUMBER, ast.unparse(s)) or _operator(tools, s) for s in steps)
        if calculators and (calculators[0][0].is_named_in(turn.question) or not has_operators):
            turn.make(calculators[0][0], [{calculators[0][1]: text}])
        elif has_operators:
            _evaluate(tree, tools, turn)
        else:
            raise Declined("No tool works out every step of that sum")


def _number_in(result: str) -> float | None:
    """The one number that a result gives, alone or after an equals sign."""
    answer = result.rpartition("=")[2].lower()
    numbers = re.findall(rf"(?<![\w.]){NUMBER}(?!\w|\.\d)", answer)
    is_plain = not re.search(r"error|invalid|fail|illion|thousand|negative|minus|%|-\W", answer)
    return to_number(numbers[0].removesuffix(".0")) if len(numbers) == 1 and is_plain else None


def _evaluate(node: ast.expr, tools: tuple[Tool, ...], turn: Turn) -> str:
    """The text that holds the value; empty while a call is due."""
    if not isinstance(node, ast.BinOp) or not (operator := _operator(tools, node)):
        return ast.unparse(node)
    if not all(sides := [_evaluate(side, tools, turn) for side in (node.left, node.right)]):
        return ""
    operands, (tool, names, chosen) = [_number_in(side) for side in sides], operator
    if any(each is None or (each % 1 and tool.takes("number")[0].type == "integer") for each in operands):
        raise Declined(f"A step did not give one number that {tool.name} takes", tool)
    made = turn.make(tool, [chosen | dict(zip(names, operands, strict=True))])
    return "".join("failed" if call.failed or not call.result else call.result for call in made)


def _operator(tools: tuple[Tool, ...], node: ast.expr) -> tuple[Tool, list[str], Json] | None:
    """The tool for this step, its operands' names in order, and the option that selects the operation."""
    said = OPERATORS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""
    for tool in tools:
        names = [each.name for each in tool.takes("number")]
        chosen = {p.name: op for p in tool.parameters for op in p.enum if str(op).lower() in said.split()}
        own = content_words(tool.summary or tool.name) - stems(f"{MATH_WORDS} {' '.join(names)}")
        if len(names) == 2 == len(tool.parameters) - len(chosen) and (chosen or (own and own <= stems(said))):
            first, second = map(re.escape, names)
            backwards = rf"\b(?:{first}|first(?: number)?) from\b|\b{second} (?:by|minus|[-/]) {first}\b"
            is_backwards = re.search(backwards, tool.description) or first in ("divisor", "subtrahend")
            return tool, names[::-1] if is_backwards else names, chosen
    return None
