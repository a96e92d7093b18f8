"""Makes the site's copy of the SDK import a third as many modules. Only its index files change."""

import ast
import re
from pathlib import Path

# The clients for other clouds import every beta resource, and a page cannot use them.
OTHER_CLOUDS = re.compile(r"^from \._cloud_clients|\b_bedrock\b")
LAZY_NAMES = """
__all__ = list(_PLACES)

def __getattr__(name):
    from importlib import import_module, util
    if name in _PLACES:
        module, original = _PLACES[name]
        return getattr(import_module(module, __name__), original)
    if util.find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

def __dir__():
    return __all__
"""


def make_lazy(sdk: Path) -> None:
    index = sdk / "__init__.py"
    statements = map(ast.unparse, ast.parse(index.read_bytes()).body)
    index.write_text("\n".join(each for each in statements if not OTHER_CLOUDS.search(each)), "utf-8")
    for folder in ("types", "resources"):
        for index in (sdk / folder).rglob("__init__.py"):
            if places := _places_of_names(index):
                index.write_text(f"_PLACES = {places!r}{LAZY_NAMES}", "utf-8")


def _places_of_names(index: Path) -> dict[str, tuple[str, str]]:
    """Empty for a file that does more than import names from its own modules."""
    places: dict[str, tuple[str, str]] = {}
    for statement in ast.parse(index.read_bytes()).body:
        match statement:
            case ast.ImportFrom(module=str(module), level=1, names=names) if names[0].name != "*":
                places |= {each.asname or each.name: (f".{module}", each.name) for each in names}
            case ast.ImportFrom(module="__future__") | ast.Assign(targets=[ast.Name("__all__")]):
                pass
            case _:
                return {}
    return places
