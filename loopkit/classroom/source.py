"""The code that a class reads: a prediction's block, and the earlier statements that it depends on.

It is source text only, and never holds a `predict(...)` call, whose options and notes can give the answer.
"""

import ast
import linecache
import re
from collections.abc import Iterator
from textwrap import dedent
from types import FrameType

from loopkit.primm.exercises.learner_source import KEY, KEY_REMOVED
from loopkit.primm.kernel import shell
from loopkit.statements import Cell, Statement, statements_of


def code_at(caller: FrameType, question: str) -> tuple[str, str]:
    """The earlier code and the block, for the `with` statement that this frame is about to enter."""
    lines = "".join(linecache.getlines(caller.f_code.co_filename)).split("\n")
    blocks = (node for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.With))
    block = next((each for each in blocks if each.lineno <= caller.f_lineno <= _header_end(each)), None)
    if not block:
        return "", ""
    code, earlier_code = _body(lines, block), ""
    wanted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", question))))
    wanted -= {node.id for item in block.items for node in ast.walk(item) if isinstance(node, ast.Name)}
    for statement in reversed(list(_statements(code))):
        wanted = wanted - statement.binds | statement.reads
    cells = [*shell().history_manager.input_hist_parsed[:-1], "\n".join(lines[: block.lineno - 1])]
    containers = {name for name, value in caller.f_globals.items() if isinstance(value, list | dict | set)}
    for statement in reversed([each for cell in cells for each in _statements(cell)]):
        filled = set() if statement.is_definition else statement.changes & containers
        if wanted & (statement.binds | filled) and not re.search(r"\bpredict\(", statement.text):
            wanted = wanted - statement.binds | statement.reads
            text = ast.unparse(statement.node) if ";" in statement.text else statement.text
            if not statement.is_import:
                earlier_code = text + ("\n\n" if "\n" in text else "\n") + earlier_code
    return KEY.sub(KEY_REMOVED, earlier_code.strip()), KEY.sub(KEY_REMOVED, code)


def _header_end(block: ast.With) -> int:
    return (block.items[-1].optional_vars or block.items[-1].context_expr).end_lineno or 0


def _body(lines: list[str], block: ast.With) -> str:
    if block.body[0].lineno == _header_end(block):
        return "\n".join(map(ast.unparse, block.body))
    return dedent("\n".join(lines[_header_end(block) : block.end_lineno])).strip("\n")


def _statements(text: str) -> Iterator[Statement]:
    """Those in a `with` block come one by one, without the block's header."""
    for each in statements_of(Cell("", text)):
        yield from _statements(_body(each.lines, each.node)) if isinstance(each.node, ast.With) else [each]
