"""Runs the notebook's own loop on the simulator, and divides the run into steps by what each line did."""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any, Literal

from loopkit.kit import Json, as_json, exchanges, simulate
from loopkit.lessons.toolbox import HANDLERS, ORDER_TOOLS

MOST_LINES = 400  # An edited loop may never end.

Action = Literal["start", "request", "decide", "run", "store", "end"]


@dataclass(frozen=True)
class Step:
    """Neighbouring lines that did one thing, and the state after them."""

    action: Action
    lines: frozenset[int]  # counted from the `def`
    messages: list[Json]
    results: list[str]  # of the handlers that ran in this step
    requests: int
    stop_reason: str | None


def statement_lines(source: str) -> dict[int, frozenset[int]]:
    """For each line, all the lines of its statement. Of an `if` or a `for`, only the header counts."""
    found: dict[int, frozenset[int]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            end = max(body[0].lineno - 1, node.lineno) if body else node.end_lineno or node.lineno
            lines = frozenset(range(node.lineno - 1, end))
            found |= dict.fromkeys(lines, lines)
    return found


def history_among(values: Iterable[object]) -> list[Json]:
    """The longest list of messages, whatever the learner has named it."""
    histories = (
        value
        for value in values
        if isinstance(value, list) and all(isinstance(item, dict) and "role" in item for item in value)
    )
    return list(as_json(max(histories, key=len, default=[])))


def action_between(before: Step, after: Step) -> Action:
    if after.requests > before.requests:
        return "request"
    if after.results:
        return "run"
    if len(after.messages) != len(before.messages):
        return "store" if after.requests else "start"
    return "decide" if after.requests else "start"


def step_through(agent: Callable[..., object], question: str, max_calls: int) -> tuple[list[Step], object]:
    """The steps of one run, and what `agent` returned or raised."""
    client, statements = simulate(), statement_lines(inspect.getsource(agent))
    steps = [Step("start", frozenset(), [], [], 0, None)]
    results: list[str] = []
    running: frozenset[int] = frozenset()
    lines_run = 0

    def recorded(handler: Callable[..., str]) -> Callable[..., str]:
        def run(**arguments: Any) -> str:
            results.append(result := handler(**arguments))
            return result

        return run

    def finish_statement(frame: FrameType, is_last: bool) -> None:
        log, last = exchanges(client), steps[-1]
        messages, stop_reason = history_among(frame.f_locals.values()), log[-1].stop_reason if log else None
        step = Step("end", running, messages, results.copy(), len(log), stop_reason)
        results.clear()
        if not is_last:
            step = replace(step, action=action_between(last, step))
        # The lines that lead back to the top of the loop belong to the step before them.
        is_return_to_top = step.action == "decide" and max(running) < min(last.lines, default=0)
        if step.action == last.action != "request":
            steps[-1] = replace(step, lines=last.lines | running, results=last.results + step.results)
        elif not is_return_to_top:
            steps.append(step)

    def watch(frame: FrameType, event: str, _: object) -> Any:
        nonlocal running, lines_run
        if frame.f_code is not agent.__code__ or event == "call":
            return watch if frame.f_code is agent.__code__ else None
        statement = statements.get(frame.f_lineno - frame.f_code.co_firstlineno, running)
        if running and (statement != running or event == "return"):
            finish_statement(frame, is_last=event == "return")
        running, lines_run = statement, lines_run + 1
        if lines_run > MOST_LINES:
            raise RuntimeError(f"Stopped after {MOST_LINES} lines")
        return watch

    handlers = {name: recorded(handler) for name, handler in HANDLERS.items()}
    debugger = sys.gettrace()
    sys.settrace(watch)
    try:
        return steps, agent(client, question, ORDER_TOOLS, handlers, max_calls)
    except Exception as error:
        return steps, error
    finally:
        sys.settrace(debugger)
