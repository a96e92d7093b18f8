"""A sum such as (3 + 5) / 4, as calls to a calculator or to two-number tools. The model computes nothing."""

import ast
import re
from contextlib import suppress

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.progress import Declined, Progress, Waiting
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.words import NUMBER, SPELLED_NUMBER, clip, content_words, stems, to_number
from loopkit.simulator.wire import Json

# A sum in words, and the same in signs. N is a number, and _ is the last result.
WORDINGS = {
    r"^use .*? (?:to|on|for) |^(?:what(?: is|['’]?s)|how much is|tell me|find|give me) ": "",
    r"^(?:calculate|compute|evaluate|work out|solve):? |,? (?:using|with) (?:a|the|your) [\w ]+$": "",
    r"\b(?:the (?:result|answer|total)|that(?: result| number)?|it)\b": "_",
    r"(?<=\d),(?=\d{3}\b)|[$€£]| ?=$| (?:together|for me)$|\bthe ": "",
    r"\^| to power of ": " ** ",
    r" plus ": " + ",
    r" minus |\u2212": " -",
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
    r"(?<=[\d)]) -(?=\S)": " - ",
    r"  +": " ",
}
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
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


def work_out(sums: list[str], named: list[Tool], tools: Tools, progress: Progress) -> None:
    """Nothing is called unless the tools can work out the whole sum."""
    tools = (*named, *tools)
    calculators = [(tool, each.name) for tool in tools for each in tool.takes("expression")]
    for text in sums:
        if "_" in text:
            before = progress.done[-1].result if progress.done else next(progress.turn.said(), ("", ""))[1]
            last = _number_in(before.rpartition("returned:")[2])
            if progress.due or last is None:
                raise Declined("I cannot tell which number the last result was")
            text = text.replace("_", f"({last})" if last < 0 else str(last))
        tree = ast.parse(text, mode="eval").body
        steps = [node for node in ast.walk(tree) if isinstance(node, ast.expr) and _literal(node) is None]
        has_operators = all(_operator(tools, node) for node in steps)
        with suppress(Waiting):
            if calculators and (calculators[0][0] in named or not has_operators):
                progress.make(calculators[0][0], [{calculators[0][1]: text}])
            elif not has_operators:
                raise Declined("No tool works out every step of that sum")
            else:
                _evaluate(tree, tools, progress)


def _number_in(result: str) -> float | None:
    """The one number that a result gives, alone or after an equals sign."""
    answer = result.rpartition("=")[2].lower()
    numbers = re.findall(rf"(?<![\w.]){NUMBER}(?!\w|\.\d)", answer)
    is_plain = not re.search(r"error|invalid|fail|illion|thousand|negative|minus|%|-\W", answer)
    return to_number(numbers[0]) if len(numbers) == 1 and is_plain else None


def _literal(node: ast.expr) -> float | None:
    with suppress(ValueError):
        return number if isinstance(number := ast.literal_eval(node), int | float) else None
    return None


def _evaluate(node: ast.expr, tools: Tools, progress: Progress) -> float | None:
    if not isinstance(node, ast.BinOp) or not (operator := _operator(tools, node)):
        return _literal(node)
    operands, (tool, names, chosen) = [], operator
    for side in (node.left, node.right):
        with suppress(Waiting):  # The other side can be worked out in the same round.
            operands.append(_evaluate(side, tools, progress))
    if len(operands) < 2:
        raise Waiting
    is_whole = any(each.type == "integer" for each in tool.parameters)
    if any(each is None or (is_whole and each % 1) for each in operands):
        raise Declined(f"A step did not give one number that {tool.name} takes", tool)
    given = [int(each) if is_whole and each is not None else each for each in operands]
    (call,) = progress.make(tool, [chosen | dict(zip(names, given, strict=True))])
    return None if call.failed else _number_in(call.result)


def _operator(tools: Tools, node: ast.expr) -> tuple[Tool, list[str], Json] | None:
    """The tool for this step, its operands' names in order, and the option that selects the operation."""
    sign = SIGNS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""
    said = stems(lexicon.OPERATORS.get(sign, ""))
    for tool in tools:
        names = [each.name for each in tool.takes("number")]
        chosen = {p.name: op for p in tool.parameters for op in p.enum if op == sign or stems(f"{op}") & said}
        own = content_words(tool.summary or tool.name) - stems(f"{lexicon.MATH_WORDS} {' '.join(names)}")
        if len(names) == 2 == len(tool.parameters) - len(chosen) and (chosen or (own and own <= said)):
            first, second = map(re.escape, names)
            backwards = rf"\b(?:{first}|first(?: number)?) from\b|\b{second} (?:by|minus|[-/]) {first}\b"
            is_backwards = re.search(backwards, tool.description) or first in ("divisor", "subtrahend")
            return tool, names[::-1] if is_backwards else names, chosen
    return None
