"""The code that a class reads: a prediction's block, and the earlier statements that it depends on.

Only source text is read, never a value in the kernel. The `predict(...)` call itself is left out,
since its options and notes can hold the answer.
"""

import ast
import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import dedent
from types import FrameType

from loopkit.primm.kernel import shell

API_KEY = re.compile(r"(?<=sk-ant-)[\w-]+")
MUTATORS = {"append", "extend", "insert", "pop", "remove", "update", "setdefault", "add", "clear", "sort"}


def code_at(caller: FrameType, question: str) -> tuple[str, str]:
    """The earlier code and the block, for the `with` statement that this frame is about to enter."""
    cell = "".join(linecache.getlines(caller.f_code.co_filename))
    for block in ast.walk(ast.parse(cell)):
        if isinstance(block, ast.With) and block.lineno <= caller.f_lineno <= _header_end(block):
            break
    else:
        return "", ""
    code = dedent("\n".join(cell.split("\n")[_header_end(block) : block.end_lineno])).strip("\n")
    if block.body[0].lineno == _header_end(block):
        code = "\n".join(map(ast.unparse, block.body))

    quoted = re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", question)))
    wanted = set(quoted).difference(*map(_read, block.items))
    for node in reversed(block.body):
        wanted = wanted - _bound(node) | _read(node) | _mutated(node)
    earlier = [each for ran in shell().history_manager.input_hist_parsed[:-1] for each in _statements(ran)]
    earlier += [(node, text) for node, text in _statements(cell) if (node.end_lineno or 0) < block.lineno]
    needed: list[str] = []
    for node, text in reversed(earlier):
        if wanted & (_bound(node) | _mutated(node)):
            wanted = wanted - _bound(node) | _read(node)
            if not isinstance(node, ast.Import | ast.ImportFrom):
                needed.insert(0, f"{text}\n" if "\n" in text else text)
    return API_KEY.sub("...", "\n".join(needed).strip()), API_KEY.sub("...", code)


def _header_end(block: ast.With) -> int:
    return (block.items[-1].optional_vars or block.items[-1].context_expr).end_lineno or 0


def _statements(cell: str, body: list[ast.stmt] | None = None) -> Iterator[tuple[ast.stmt, str]]:
    """Each with its text. Those in a `with` block come one by one, without the block's header."""
    with suppress(SyntaxError):
        for node in body or ast.parse(cell).body:
            if isinstance(node, ast.With):
                yield from _statements(cell, node.body)
            else:
                yield node, dedent(ast.get_source_segment(cell, node, padded=True) or "")


def _bound(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Name(name, ast.Store()) | ast.alias(name, None) | ast.alias(_, str(name)):
            return {name}
        case ast.comprehension() | ast.AugAssign():
            return set()
    return set[str]().union(*map(_bound, ast.iter_child_nodes(node)))


def _mutated(node: ast.AST) -> set[str]:
    match node:
        case ast.AugAssign(ast.Name(name)) | ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
            return {name}
        case ast.Attribute(ast.Name(name), method) if method in MUTATORS:
            return {name}
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return set()
    return set[str]().union(*map(_mutated, ast.iter_child_nodes(node)))


def _read(node: ast.AST) -> set[str]:
    """The names that it takes from outside. In `x = x + 1`, that includes `x`."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    own |= {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    own -= _bound(node) if isinstance(node, ast.Assign) else set()
    return {each.id for each in names if isinstance(each.ctx, ast.Load)} - own
