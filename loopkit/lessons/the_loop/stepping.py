"""Runs the notebook's own loop on the simulator, and notes its variables after every line."""

import ast
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

from loopkit.kit import exchanges, simulate
from loopkit.lessons.toolbox import HANDLERS, ORDER_TOOLS

MOST_LINES = 200  # An edited loop may never end.


@dataclass(frozen=True)
class Step:
    line: int  # counted from the `def`
    messages: list[Any]
    results: list[Any]
    requests: int
    stop_reason: str | None


def statement_starts(source: str) -> dict[int, int]:
    """The first line of the statement that each line is part of, so that a wrapped call is one step."""
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    # The walk meets inner statements last, so they win.
    return {
        line: node.lineno - 1 for node in statements for line in range(node.lineno - 1, node.end_lineno or 0)
    }


def step_through(agent: Callable[..., object], question: str, max_calls: int) -> tuple[list[Step], object]:
    """The lines that ran, and what `agent` returned or raised."""
    client, starts = simulate(), statement_starts(inspect.getsource(agent))
    steps: list[Step] = []
    running = 0

    def watch(frame: FrameType, event: str, _: object) -> Any:
        nonlocal running
        if frame.f_code is not agent.__code__:
            return None
        line = starts.get(frame.f_lineno - frame.f_code.co_firstlineno, running)
        if line != running or event == "return":
            names, log = frame.f_locals, exchanges(client)
            messages, results = list(names.get("messages", [])), list(names.get("results", []))
            steps.append(Step(running, messages, results, len(log), log[-1].stop_reason if log else None))
            running = line
        if len(steps) > MOST_LINES:
            raise RuntimeError(f"Stopped after {MOST_LINES} lines")
        return watch

    debugger = sys.gettrace()
    sys.settrace(watch)
    try:
        return steps, agent(client, question, ORDER_TOOLS, HANDLERS, max_calls)
    except Exception as error:
        return steps, error
    finally:
        sys.settrace(debugger)
