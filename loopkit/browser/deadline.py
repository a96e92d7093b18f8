"""Stops the learner's code when its time is up. A kernel in a page cannot be interrupted from outside."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from loopkit.browser import DRIVE
from loopkit.client.settings import PlainError
from loopkit.primm.exercises.checking import LOADED_MODULE

SECONDS_FOR_A_CELL = 30.0
TOOL_ID = 3  # one that `sys.monitoring` reserves for no kind of tool

monitoring: Any = getattr(sys, "monitoring", None)
_end = float("inf")


class Stopped(PlainError):
    """Not an Exception, so that the learner's own handlers let it through."""


def restart(seconds: float = SECONDS_FOR_A_CELL) -> None:
    global _end
    _end = time.monotonic() + seconds


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """The block's time does not count against its cell."""
    left = _end - time.monotonic()
    restart(seconds)
    try:
        yield
    finally:
        restart(left)


def check() -> None:
    if time.monotonic() >= _end:
        raise Stopped(
            f"This cell was still running after {SECONDS_FOR_A_CELL:g} seconds. Does a loop never end?"
        )


def watch_the_learners_code() -> None:
    """A loop's jump back to its top is outside any `try` in its body, so a bare `except:` cannot hold on."""
    monitoring.use_tool_id(TOOL_ID, "loopkit")
    for event in (monitoring.events.JUMP, monitoring.events.PY_START):
        monitoring.register_callback(TOOL_ID, event, _on_jump_or_call)
    monitoring.set_events(TOOL_ID, monitoring.events.JUMP | monitoring.events.PY_START)


def _on_jump_or_call(code: CodeType, *_: int) -> object:
    module = sys._getframe(1).f_globals.get("__name__")
    if module not in ("__main__", LOADED_MODULE) and not code.co_filename.startswith(DRIVE):
        return monitoring.DISABLE  # Library code then runs at full speed.
    check()
    return None
