"""The cells that this kernel has run, and the names that each statement binds, reads and changes."""

import ast
import dis
import inspect
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

from loopkit.client.log import cell_log
from loopkit.primm.kernel import shell

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Cell:
    """One run of a cell."""

    id: str
    text: str
    failed_at: int = sys.maxsize  # the line that raised

    @property
    def failed(self) -> bool:
        return self.failed_at < sys.maxsize


def cells_run() -> list[Cell]:
    """Oldest first. For the cells before the first client, only IPython's history is known."""
    results = list(filter(None, cell_log().results))  # An interrupt can leave None.
    recorded = sum(result.info.store_history for result in results)
    earlier = shell().history_manager.input_hist_raw[: -recorded - 1]
    return [*(Cell(text, text) for text in earlier), *map(_cell_of, results)]


@cache
def _cell_of(result: Any) -> Cell:
    frames = traceback.walk_tb(result.error_in_exec and result.error_in_exec.__traceback__)
    # Under `%%time` there are two such frames, and the second counts from the line after the first.
    lines = [number for frame, number in frames if frame.f_locals is shell().user_ns]
    text = re.sub(r"\A\s*\n", "", result.info.raw_cell)  # IPython does not count these lines.
    if text.startswith((" ", "\t", ">>>")):  # It also runs a cell that was pasted with an indent or prompts.
        text = shell().transform_cell(text)
    return Cell(result.info.cell_id or text, text, sys.maxsize if result.success else sum(lines))


class Statement:
    def __init__(self, cell: Cell, lines: list[str], node: ast.stmt) -> None:
        self.cell, self.lines, self.node = cell, lines, node
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        self.span = range(first - 1, node.end_lineno or first)
        self.ran = self.span.stop < cell.failed_at
        self.is_definition, self.is_import = isinstance(node, DEFINITIONS), isinstance(node, IMPORTS)
        self.text = ast.unparse(node) if self.is_import else "\n".join(lines[n] for n in self.span)
        code = compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        self.awaits = bool(code.co_flags & inspect.CO_COROUTINE)
        self.binds = {"*"} if self.text.endswith("import *") else set()
        self.reads_now: set[str] = set()  # as it runs, and not when a function that it defines is called
        for step in dis.get_instructions(code):
            if step.opname == "STORE_NAME":
                self.binds.add(step.argval)
            elif step.opname == "LOAD_NAME" and step.argval not in self.binds:
                self.reads_now.add(step.argval)
        self.reads_now.update(_reads_inside(code, "LOAD_NAME"))  # in the body of a class
        self.reads = self.reads_now.union(_reads_inside(code, "LOAD_GLOBAL"))
        self.changes = self.reads.intersection(_root(each) for each in _changed(node))


@cache
def statements_of(cell: Cell) -> list[Statement]:
    """An import of several names gives one statement for each. Magics become comments."""
    if cell.text.startswith("%%") and not re.match(r"%%(time|prun)\b", cell.text):
        return []
    lines = cell.text.split("\n")
    with suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The cell gave its warnings when it ran.
        return [Statement(cell, lines, part) for node in _parse(lines) for part in _parts(node)]
    return []


def _parse(lines: list[str]) -> list[ast.stmt]:
    """Turns each line of `lines` that only IPython understands into a comment."""
    while True:
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not (magic := re.fullmatch(r"(\s*)([^#]*[%!?].*)", lines[number])):
                raise
            lines[number] = f"{magic[1]}pass  # {magic[2]}" if magic[1] else f"# {magic[2]}"


def _parts(node: ast.stmt) -> list[ast.stmt]:
    if not isinstance(node, IMPORTS):
        return [node]
    fields: dict[str, Any] = vars(node)
    return [type(node)(**{**fields, "names": [alias]}) for alias in node.names]


def _reads_inside(code: CodeType, operation: str) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = list(dis.get_instructions(inner))
            own = {step.argval for step in steps if step.opname == "STORE_NAME"}
            yield from {step.argval for step in steps if step.opname == operation} - own
            yield from _reads_inside(inner, operation)


def _changed(statement: ast.stmt) -> Iterator[ast.expr]:
    """The `x` of `x[key] = ...`, `x.add(...)`, `@x` and `class Y(x)`, at any depth."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield node
            case ast.Expr(ast.Call(function)):
                yield function
            case ast.FunctionDef() | ast.ClassDef():
                yield from [*node.decorator_list, *getattr(node, "bases", [])]


def _root(node: ast.AST) -> str:
    return next((part.id for part in ast.walk(node) if isinstance(part, ast.Name)), "")
