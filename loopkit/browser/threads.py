"""Threads for a page, which has none. They take turns: one runs until it sleeps or waits.

That needs a browser that can suspend WebAssembly (JSPI). In any other, a thread runs to its end at once.
"""

import asyncio
import math
import queue
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from typing import Any

from pyodide.ffi import run_sync

from loopkit.browser import deadline
from loopkit.primm.kernel import can_overlap

SECONDS_BETWEEN_LOOKS = 0.002
MAIN = threading.get_ident()

_sleep, _submit = time.sleep, ThreadPoolExecutor.submit
_idents, _running = count(MAIN + 1), MAIN
without_overlap: list[int] = []  # the threads that had to run to their end at once


def install() -> None:
    vars(threading).update(
        _start_joinable_thread=_start,
        _ThreadHandle=Handle,
        get_ident=lambda: _running,
        Lock=Lock,
        _allocate_lock=Lock,
        _CRLock=None,
    )
    vars(queue).update(SimpleQueue=vars(queue)["_PySimpleQueue"])
    vars(time).update(sleep=sleep)
    vars(sqlite3).update(connect=partial(sqlite3.connect, factory=Connection))
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign, assignment]


def wait_until(is_over: Callable[[], bool], seconds: float | None) -> bool:
    """Other threads run meanwhile."""
    global _running
    end = time.monotonic() + (math.inf if seconds is None else seconds)
    while not is_over() and (left := end - time.monotonic()) > 0:
        if _running == MAIN or not can_overlap():
            deadline.check()
        if can_overlap():
            waiting, _running = _running, MAIN
            run_sync(asyncio.sleep(min(left, SECONDS_BETWEEN_LOOKS)))
            _running = waiting
        else:
            _sleep(min(left, SECONDS_BETWEEN_LOOKS))
    return is_over()


def sleep(seconds: float) -> None:
    if seconds <= 0:
        _sleep(seconds)  # It lets other threads run, or raises for a negative number.
    wait_until(lambda: False, seconds)


class Lock:
    is_held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        is_free = wait_until(
            lambda: not self.is_held, 0 if not blocking else None if timeout < 0 else timeout
        )
        self.is_held = True
        return is_free

    def release(self) -> None:
        if not self.is_held:
            raise RuntimeError("release unlocked lock")
        self.is_held = False

    def locked(self) -> bool:
        return self.is_held

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()


class Handle:
    has_ended = False

    def __init__(self) -> None:
        self.ident = next(_idents)

    def is_done(self) -> bool:
        return self.has_ended

    def join(self, seconds: float | None = None) -> None:
        wait_until(self.is_done, seconds)


def _start(work: Callable[[], None], handle: Handle, daemon: bool) -> None:
    def run() -> None:
        global _running
        starter, _running = _running, handle.ident
        try:
            work()
        finally:
            _running, handle.has_ended = starter, True

    if can_overlap():
        asyncio.get_running_loop().call_soon(run)
    else:
        without_overlap.append(handle.ident)
        run()


def submit(pool: ThreadPoolExecutor, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
    """A pool's own thread waits for more tasks, so it cannot run to its end at once."""
    if can_overlap():
        return _submit(pool, task, *args, **kwargs)
    future: Future[Any] = Future()

    def work() -> None:
        try:
            future.set_result(task(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work).start()
    return future


class Connection(sqlite3.Connection):
    """SQLite sees one thread here, so its rule is applied to these threads, in its own words."""

    def __init__(self, *args: Any, check_same_thread: bool = True, **kwargs: Any) -> None:
        self.owner = _running if check_same_thread else None
        super().__init__(*args, **kwargs)

    def __getattribute__(self, name: str) -> Any:
        found, owner = super().__getattribute__(name), super().__getattribute__("owner")

        def checked(*args: Any, **kwargs: Any) -> Any:
            if owner not in (None, _running):
                raise sqlite3.ProgrammingError(
                    "SQLite objects created in a thread can only be used in that same thread. The object "
                    f"was created in thread id {owner} and this is thread id {_running}."
                )
            return found(*args, **kwargs)

        return checked if name.startswith(("execute", "cursor", "commit", "close")) else found
