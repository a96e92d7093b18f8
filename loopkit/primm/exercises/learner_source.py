"""Collects a learner's functions from the cells they ran, with every helper, constant and import they use."""

import ast
import dis
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    place: tuple[int, int]  # cell and line
    node: ast.stmt
    source: str


def gather(names: Iterable[str], cells: Iterable[str], namespace: Mapping[str, Any]) -> str:
    """Source that defines `names` by itself: the newest definition of each, and of all that it refers to."""
    statements = _statements_by_name(cells)
    wanted, found = list(names), set[str]()
    imports, constants, body = set[str](), set[str](), set[Statement]()
    while wanted:
        name = wanted.pop()
        if name in found:
            continue
        found.add(name)
        own = statements.get(name, [])
        is_kit = any(statement.source.startswith("from loopkit") for statement in own)
        if (is_kit or not own) and _is_literal(name, namespace):
            constants.add(f"{name} = {namespace[name]!r}")
            continue
        for statement in own:
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                imports.add(statement.source)
            else:
                body.add(statement)
                wanted += _globals_read(_compiled(statement.node))
    header = ["\n".join(sorted(lines, key=_import_order)) for lines in (imports, constants) if lines]
    return "\n\n\n".join(header + [statement.source for statement in _in_order(body)]) + "\n"


def _import_order(line: str) -> tuple[bool, str]:
    return line.startswith("from"), line


def _is_literal(name: str, namespace: Mapping[str, Any]) -> bool:
    return not name.startswith("__") and isinstance(namespace.get(name), str | int | float)


def _in_order(statements: set[Statement]) -> list[Statement]:
    """As they were run, except that a re-run base class or default value moves up before its first use."""
    ordered: dict[Statement, None] = {}
    by_place = sorted(statements, key=lambda statement: statement.place)

    def add(statement: Statement, path: set[Statement]) -> None:
        needed = _read_at_once(statement.node).difference(_bound(statement.node))
        for other in by_place:
            if other not in path and other not in ordered and needed.intersection(_bound(other.node)):
                add(other, path | {other})
        ordered[statement] = None

    for statement in by_place:
        add(statement, {statement})
    return list(ordered)


def _statements_by_name(cells: Iterable[str]) -> dict[str, list[Statement]]:
    statements: dict[str, list[Statement]] = {}
    for number, cell in enumerate(map(_without_magic, cells)):
        lines = cell.split("\n")
        for node in _statements(cell):
            place = (number, node.lineno)
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    single = (
                        ast.Import([alias])
                        if isinstance(node, ast.Import)
                        else ast.ImportFrom(node.module, [alias], 0)
                    )
                    statements[_bound(single)[0]] = [Statement(place, single, ast.unparse(single))]
                continue
            statement = Statement(place, node, _source(node, lines))
            for name in _bound(node):
                earlier = statements.get(name, [])
                if name not in _read_at_once(node):  # `f = logged(f)` builds on the `f` before it.
                    is_branch = isinstance(node, ast.If | ast.Try)  # It may leave its cell's default.
                    earlier = [each for each in earlier if is_branch and each.place[0] == number]
                statements[name] = [*earlier, statement]
            for name in _filled(node):
                if (
                    name in statements
                    and statements[name][0].place[0] == number
                    and _bound(statements[name][0].node)
                ):
                    statements[name].append(statement)
    return statements


def _without_magic(cell: str) -> str:
    """IPython's history holds the code under `%%time` as a string."""
    match _statements(cell):
        case [ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [magic, _, ast.Constant(str(body))]))]:
            return body if ast.literal_eval(magic) in ("time", "capture", "prun") else ""
    return cell


def _statements(cell: str) -> list[ast.stmt]:
    try:
        compile(cell, "<cell>", "exec")
        return ast.parse(cell).body
    except (SyntaxError, ValueError):
        return []


def _bound(node: ast.AST) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.Import | ast.ImportFrom | ast.If | ast.Try | ast.ExceptHandler):
        return list({name: None for child in ast.iter_child_nodes(node) for name in _bound(child)})
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = (part for target in targets for part in ast.walk(target))
    return [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]


def _filled(node: ast.stmt) -> list[str]:
    """The name in `TABLE[key] = value`, `TABLE.update(...)` or `TABLE |= ...`."""
    match node:
        case (
            ast.Assign(targets=[ast.Subscript(value=ast.Name(name)) | ast.Attribute(value=ast.Name(name))])
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "update" | "append" | "add" | "extend")))
            | ast.AugAssign(ast.Name(name))
        ):
            return [name]
    return []


def _source(node: ast.stmt, lines: list[str]) -> str:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while first and lines[first - 1].startswith("#"):
        first -= 1
    return "\n".join(lines[first : node.end_lineno])


def _compiled(node: ast.stmt) -> CodeType:
    return compile(ast.Module([node], []), "<cell>", "exec")


def _read_at_once(node: ast.stmt) -> set[str]:
    return set(_globals_read(_compiled(node), only_at_once=True))


def _globals_read(code: CodeType, only_at_once: bool = False) -> Iterator[str]:
    """With `only_at_once`, leave out what a function reads when it is called."""
    reads = ("LOAD_NAME",) if only_at_once else ("LOAD_NAME", "LOAD_GLOBAL")
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in reads)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner, only_at_once)
