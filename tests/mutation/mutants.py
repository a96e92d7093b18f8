"""Makes small wrong versions of a source file, each with one change."""

import ast
import copy
from dataclasses import dataclass
from textwrap import shorten

OTHER_OPERATORS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OTHER_NAMES = {"Exception": "BaseException", "BaseException": "Exception", "all": "any", "any": "all"}
OTHER_NAMES |= {"min": "max", "max": "min"}
CONDITIONS = ("test", "guard", "ifs")
NOT_CODE = ("annotation", "returns", "bases")


@dataclass(frozen=True)
class Mutant:
    line: str  # the line of the original
    change: str  # "before -> after"
    source: str


def mutants_of(source):
    tree, lines = ast.parse(source), source.splitlines()
    seen = {ast.unparse(tree)}
    for parent, field, node in list(_places(tree)):
        for other in _replacements(node, field):
            mutated = _source_with(tree, parent, field, node, other)
            if mutated not in seen:
                seen.add(mutated)
                change = f"{_label(node)} -> {_label(other)}"
                yield Mutant(lines[getattr(node, "pattern", node).lineno - 1].strip(), change, mutated)


def _places(parent):
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.AST) and field not in NOT_CODE and not _has_no_behaviour(parent, node):
                yield parent, field, node
                if not isinstance(node, ast.JoinedStr):
                    yield from _places(node)


def _has_no_behaviour(parent, node):
    match parent, node:
        case _, ast.Expr(ast.Constant()):  # a docstring
            return True
        case ast.Module(), ast.Assign(value=ast.Subscript()):  # a type alias
            return True
    return False


def _replacements(node, field):
    """`None` removes the node from its list."""
    if field in CONDITIONS:
        yield from (ast.Constant(True), ast.Constant(False))
    match node:
        case ast.Expr() | ast.Assign() | ast.Raise() | ast.Return() | ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.AugAssign(target, _, value):
            yield from (ast.Pass(), ast.Assign([target], value, lineno=node.lineno))
        case ast.match_case() | ast.keyword():
            yield None
        case ast.MatchOr(patterns):
            yield from (_changed(node, patterns=rest) for rest in _each_without_one(patterns))
        case ast.Compare(ops=[operator]):
            yield from (_changed(node, ops=[other()]) for other in OTHER_OPERATORS[type(operator)])
        case ast.BoolOp(operator, values):
            yield from (_changed(node, op=other()) for other in OTHER_OPERATORS[type(operator)])
            yield from (_changed(node, values=rest) for rest in _each_without_one(values))
        case ast.BinOp(left, operator, right):
            yield from (_changed(node, op=other()) for other in OTHER_OPERATORS.get(type(operator), []))
            yield from (left, right)
        case ast.UnaryOp(operand=only) | ast.Call(ast.Name(), [ast.Name() as only], []):
            yield only
        case ast.Call(ast.Attribute(receiver), [], []):
            yield receiver
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            yield from (_changed(node, elts=rest) for rest in _each_without_one(items))
        case ast.Dict(keys, values):
            for rest in zip(_each_without_one(keys), _each_without_one(values), strict=True):
                yield ast.Dict(*rest)
        case ast.Name(name) if name in OTHER_NAMES:
            yield ast.Name(OTHER_NAMES[name])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(""):
            yield ast.Constant("X")
        case ast.Constant(str()) | ast.JoinedStr():
            yield ast.Constant("")


def _changed(node, **fields):
    other = copy.copy(node)
    vars(other).update(fields)
    return other


def _each_without_one(items):
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def _source_with(tree, parent, field, node, other):
    value = getattr(parent, field)
    if isinstance(value, list):
        other = [other if each is node else each for each in value if other or each is not node]
    setattr(parent, field, other)
    try:
        return ast.unparse(tree)
    finally:
        setattr(parent, field, value)


def _label(node):
    return shorten(ast.unparse(node), 60, placeholder=" ...") if node else "nothing"
