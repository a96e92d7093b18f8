"""Finds the statements that the learner's cells still need from cells that an upgrade takes away."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from symtable import symtable

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def still_needed(old: Sequence[tuple[str, bool]], new: Sequence[str]) -> list[str]:
    """For each old (code, whether it stays), its definitions that a later cell uses and `new` lacks."""
    provided = {name for code in new for name in _names(code)[0]}
    wanted, needed = set[str](), []
    for code, stays in reversed(old):
        kept = ""
        for part in [code] if stays else reversed(_definitions(code)):
            defined, used = _names(part)
            if stays or defined & wanted:
                wanted = (wanted | used) - defined - provided
                kept = "" if stays else part + kept
        needed.append(kept.strip())
    return needed[::-1]


def _definitions(code: str) -> list[str]:
    """As typed, each with the comments and decorators above it."""
    with suppress(SyntaxError, ValueError):
        body, lines = ast.parse(code).body, code.splitlines(keepends=True)
        spans = zip(body, [0, *(statement.end_lineno for statement in body)], strict=False)
        return ["".join(lines[top : each.end_lineno]) for each, top in spans if isinstance(each, DEFINITIONS)]
    return []


def _names(code: str) -> tuple[set[str], set[str]]:
    """The global names that it defines, and those that it uses."""
    with suppress(SyntaxError, ValueError):
        tables = [symtable(code, "cell", "exec")]
        defined = {name.get_name() for name in tables[0].get_symbols() if name.is_local()}
        for table in tables:
            tables += table.get_children()
        return defined, {name.get_name() for t in tables for name in t.get_symbols() if name.is_global()}
    return set(), set()
