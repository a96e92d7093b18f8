"""Finds the statements that the learner's cells still need from cells that an upgrade takes away."""

import ast
from collections.abc import Sequence

from loopkit.statements import DEFINITIONS, IMPORTS, Cell, statements_of


def still_needed(old: Sequence[tuple[str, bool]], new: Sequence[str]) -> list[str]:
    """For each old (code, whether it stays), its definitions that a later cell uses and `new` lacks."""
    provided = {name for code in new for each in statements_of(Cell("", code)) for name in each.binds}
    wanted, needed = set[str](), []
    for code, stays in reversed(old):
        statements, kept = statements_of(Cell("", code)), set[int]()
        for each in reversed(statements):
            is_definition = isinstance(each.node, (*DEFINITIONS, *IMPORTS, ast.Assign, ast.AnnAssign))
            if not stays and is_definition and each.binds & wanted:
                above = [other.span.stop for other in statements if other.span.stop <= each.span.start]
                kept.update(range(max(above, default=0), each.span.stop))  # with the comments above it
            if stays or each.span.start in kept:
                own = {name for other in (statements if stays else [each]) for name in other.binds}
                wanted = ((wanted - each.binds) | each.reads_now | (each.reads - own)) - provided
        needed.append("\n".join(line for n, line in enumerate(code.split("\n")) if n in kept).strip())
    return needed[::-1]
