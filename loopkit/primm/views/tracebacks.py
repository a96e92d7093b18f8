"""Tracebacks that show the learner's own lines and nothing of loopkit or the SDK."""

import linecache
import traceback
from collections.abc import Iterable
from types import FrameType

MOST_FRAMES = 8


def own_lines(frames: Iterable[tuple[FrameType, int]], module: str) -> list[str]:
    return [
        f"line {number}, in {frame.f_code.co_name}:\n"
        f"    {linecache.getline(frame.f_code.co_filename, number).strip()}"
        for frame, number in frames
        if frame.f_globals.get("__name__") == module
    ][-MOST_FRAMES:]


def own_traceback(error: BaseException, module: str = "__main__") -> str:
    lines = own_lines(traceback.walk_tb(error.__traceback__), module)
    return "\n".join([*lines, describe(error)]).replace("in <module>", "in the cell")


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
