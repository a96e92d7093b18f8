"""One line for whatever a page cannot do."""

from collections.abc import Callable
from typing import NoReturn

from loopkit.client.settings import PlainError


class NotInTheBrowser(PlainError, OSError):
    """Something that a page cannot do."""


def refuse(what: str) -> Callable[..., NoReturn]:
    def refusal(*_: object, **__: object) -> NoReturn:
        raise NotInTheBrowser(f"{what} needs the installed workbook: it cannot run in a browser.")

    return refusal
