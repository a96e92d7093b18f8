"""The projector's markup. Every value passes through an escaping template."""

from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import segno
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from loopkit.primm.views.elements import inline


def markup(macro: str, **values: Any) -> str:
    return str(getattr(_macros(), macro)(**values)).strip()


@cache
def _qr_code(link: str) -> str:
    # Black on white in either theme, since many cameras read nothing else.
    return segno.make_qr(link).svg_data_uri(light="white", scale=10)


@cache
def _macros() -> object:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"inline": inline, "qr_code": _qr_code, "letter": ascii_uppercase.__getitem__}
    return environment.get_template("board.html").module
