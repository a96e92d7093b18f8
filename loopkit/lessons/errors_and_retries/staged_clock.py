"""Runs a loop that retries by itself, and notes its waits in the log instead of sleeping."""

import inspect
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from loopkit.kit import Scenario, Trial, expect
from loopkit.lessons.loop_checks import Run, run_loop

Sleep = Callable[[float], None]


def run_on_staged_clock(trial: Trial, *scenarios: Scenario, **keywords: Any) -> Run:
    run_agent = trial.code["run_agent"]
    with staged_clock(trial, run_agent) as sleep:
        if "sleep" in inspect.signature(run_agent).parameters:
            keywords["sleep"] = sleep
        return run_loop(trial, *scenarios, **keywords)


@contextmanager
def staged_clock(trial: Trial, function: Callable[..., Any]) -> Iterator[Sleep]:
    thread = threading.get_ident()

    def sleep(seconds: float, real: Sleep = time.sleep) -> None:
        if threading.get_ident() != thread:
            return real(seconds)
        expect(
            isinstance(seconds, int | float),
            "`sleep` takes a number. A header's value is a string, so convert it with `float`.",
        )
        if log := trial.logs[-1]:
            log[-1].waited += seconds
        return None

    with ExitStack() as stack:
        for replacement in list(_replacements(getattr(inspect.unwrap(function), "__globals__", {}), sleep)):
            stack.enter_context(replacement)
        yield sleep


def _replacements(names: dict[str, Any], sleep: Sleep) -> Iterator[Any]:
    """For `time.sleep(...)`, `from time import sleep` and `def send(..., sleep=time.sleep)`."""
    yield patch.object(time, "sleep", sleep)
    for name, value in list(names.items()):
        if value is time.sleep:
            yield _rebound(names, name, sleep)
        elif inspect.isfunction(value) and value.__globals__ is names:
            defaults = [sleep if each is time.sleep else each for each in value.__defaults__ or ()]
            yield patch.object(value, "__defaults__", tuple(defaults))
            for key, default in (value.__kwdefaults__ or {}).items():
                if default is time.sleep:
                    yield _rebound(value.__kwdefaults__, key, sleep)


@contextmanager
def _rebound(names: Any, name: str, value: object) -> Iterator[None]:
    """`patch.dict` would empty the learner's namespace for a moment as it restores it."""
    before, names[name] = names[name], value
    try:
        yield
    finally:
        names[name] = before
