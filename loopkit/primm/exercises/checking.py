"""Judges code by what it does: the requests it sends, the tools it runs and the values it returns."""

import dis
import inspect
import io
import linecache
import logging
import re
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from random import Random
from types import ModuleType
from typing import Any, Literal
from unittest.mock import patch

import httpx2
from anthropic import Anthropic

from loopkit.client.log import Exchange, Log, recording
from loopkit.client.offline import NotSent, offline
from loopkit.client.simulated import NO_CREDENTIALS, SimulatedClient, StagedAnthropic
from loopkit.primm.exercises.time_limit import TimeLimit
from loopkit.primm.views.tracebacks import describe, own_lines, own_traceback
from loopkit.simulator import Scenario

LOADED_MODULE = "learner_code"
MOST_REQUESTS = 50
MOST_PRINTED_CHARACTERS = 2000
OTHER_CLIENT = (
    "Your code used a client of its own, or the network. Send requests only through the `client` that it "
    "is given."
)
STILL_A_STUB = "Replace `raise NotImplementedError` with your own code. Run that cell, then this one."
EVENT_LOOP_IS_RUNNING = (
    "Your code starts an event loop, as `asyncio.run` does. That fails in a notebook, where an event loop "
    "is already running. Use threads instead."
)
CHECK_BROKE = (
    "This check could not finish: the error below is in the check's own lines. If your code returns what "
    "the exercise describes, this is a bug in loopkit. Please report it."
)

Namespace = Mapping[str, Any]
Status = Literal["passed", "failed", "not attempted", "not run"]


# Not an Exception, so that one raised inside a tool gets past the learner's error handling.
class Mistake(BaseException):
    """What went wrong, in the learner's terms. Give `expected` and `got` together, or neither."""

    def __init__(self, message: str, **compared: Any) -> None:
        super().__init__(message)
        self.compared = compared


def expect(condition: object, message: str, **compared: Any) -> None:
    if not condition:
        raise Mistake(message, **compared)


def expect_equal(got: Any, expected: Any, message: str) -> None:
    expect(got == expected, message, expected=expected, got=got)


@dataclass(frozen=True)
class Attempt:
    """One call of the learner's code. A check can study the requests before it asks for `result()`."""

    value: Any = None
    error: Exception | None = None

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


class CappedClient(SimulatedClient):
    time_limit: TimeLimit

    def answer(self, request: httpx2.Request) -> httpx2.Response:
        if len(self.log) >= MOST_REQUESTS:
            self.time_limit.abort(
                f"Your code sent {MOST_REQUESTS} requests and did not finish, so it was stopped."
            )
        return super().answer(request)


@dataclass
class Trial:
    """One run of a check: the learner's code, its random values and its simulated clients."""

    code: Namespace
    random: Random
    time_limit: TimeLimit
    logs: list[Log] = field(default_factory=list)
    last_error: Exception | None = None

    def client(self, *scenarios: Scenario, then: Scenario | None = None) -> Anthropic:
        """A fresh simulated client. A failure shows the transcript of the newest one that was used."""
        capped = CappedClient(scenarios, then)
        capped.time_limit = self.time_limit
        self.logs.append(capped.log)
        return StagedAnthropic(**NO_CREDENTIALS, http_client=capped)

    def attempt(self, name: str, /, *args: Any, **kwargs: Any) -> Attempt:
        self.last_error = None
        try:
            expect(not inspect.iscoroutinefunction(self.code[name]), f"`{name}` should be a plain `def`.")
            return Attempt(self.code[name](*args, **kwargs))
        except Exception as error:
            if _is_from_stub(error):
                raise
            expect(not _is_from_second_event_loop(error), EVENT_LOOP_IS_RUNNING)
            self.last_error = error
            return Attempt(error=error)

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.attempt(name, *args, **kwargs).result()


@dataclass(frozen=True)
class Check:
    title: str
    run: Callable[[Trial], None]
    notebook: str = ""  # the file stem of the one that teaches it


@dataclass(frozen=True)
class Result:
    check: Check
    status: Status
    message: str = ""
    compared: Mapping[str, Any] = field(default_factory=dict)
    traceback: str = ""
    printed: str = ""
    exchanges: Sequence[Exchange] = ()
    timed_out: bool = False


class LastOutput(io.StringIO):
    """Keeps only the end of what is printed, however long a loop goes on."""

    text = ""

    def write(self, text: str) -> int:
        if self.closed:  # A logging handler that was made during the check still writes here.
            return int(sys.stderr.write(text))
        self.text = (self.text + text)[-MOST_PRINTED_CHARACTERS:]
        return len(text)

    def flush(self) -> None:
        """Does not raise once closed."""


def run_check(check: Check, code: Namespace, seed: int | None = None) -> Result:
    module = code.get("__name__", "__main__")
    trial = Trial(code, Random(seed), TimeLimit(module))
    with (
        offline(),
        recording() as log,
        LastOutput() as printed,
        redirect_stdout(printed),
        redirect_stderr(printed),
        patch.object(logging.Logger, "callHandlers", lambda _, record: print(record.getMessage())),
    ):
        trial.time_limit.run(lambda: check.run(trial))
    time_limit, error = trial.time_limit, trial.time_limit.error
    logs = list(filter(None, trial.logs))
    failed = partial(Result, check, "failed", printed=printed.text, exchanges=list(logs[-1]) if logs else [])
    if time_limit.reason:
        return failed(time_limit.reason, traceback=time_limit.place, timed_out=time_limit.timed_out)
    if _is_from_stub(error):
        return Result(check, "not attempted", STILL_A_STUB)
    if isinstance(error, NotSent) or (error and len(log) > sum(map(len, logs))):
        return failed(OTHER_CLIENT)
    if error is None:
        return Result(check, "passed")
    if isinstance(error, Mistake):
        place = own_traceback(trial.last_error, module) if trial.last_error else ""
        return failed(str(error), compared=error.compared, traceback=place)
    if error is trial.last_error or own_lines(traceback.walk_tb(error.__traceback__), module):
        return failed(f"Your code raised `{type(error).__name__}`.", traceback=own_traceback(error, module))
    return failed(CHECK_BROKE, traceback=describe(error))


def _is_from_stub(error: BaseException | None) -> bool:
    """A finished function can raise NotImplementedError too: in a branch, or in a helper, with a reason."""
    if not isinstance(error, NotImplementedError):
        return False
    *callers, function = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    has_branch = any(step.is_jump_target for step in dis.get_instructions(function))
    return not has_branch and (not error.args or Trial.attempt.__code__ in callers[-1:])


def _is_from_second_event_loop(error: Exception) -> bool:
    return isinstance(error, RuntimeError) and bool(re.search("running.*loop|loop is .*running", str(error)))


def load(source: str, filename: str = "<your code>") -> Namespace:
    """Run source text as a module, so that it can be checked outside a notebook."""
    module = sys.modules[LOADED_MODULE] = ModuleType(LOADED_MODULE)  # Dataclasses look their module up.
    module.__file__ = filename
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), vars(module))
    return vars(module)


def load_offline(source: str, filename: str = "<your code>") -> tuple[Result, Namespace]:
    """`load`, with the limits of a check."""
    code: dict[str, Any] = {"__name__": LOADED_MODULE}
    return run_check(Check("The code loads", lambda _: code.update(load(source, filename))), code), code
