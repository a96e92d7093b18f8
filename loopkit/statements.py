"""Splits a cell into statements, and finds the names that each one binds, reads and changes."""

import ast
import dis
import inspect
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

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
        self.changes = self.reads.intersection(map(_root, _changed(node)))


@cache
def statements_of(cell: Cell) -> list[Statement]:
    """An import of several names gives one statement for each. Magics become comments."""
    if cell.text.startswith("%%") and not re.match(r"%%(time|prun)\b", cell.text):
        return []
    lines = cell.text.split("\n")
    with suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The cell gave its warnings when it ran.
        return [Statement(cell, lines, part) for node in _parse(lines) for part in _split_import(node)]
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


def _split_import(node: ast.stmt) -> list[ast.stmt]:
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
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield from [*node.decorator_list, *getattr(node, "bases", [])]


def _root(node: ast.expr) -> str:
    """The `x` of `x.a[b](c)`."""
    match node:
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Call(inner):
            return _root(inner)
    return node.id if isinstance(node, ast.Name) else ""
