"""Threads for a page, which has none. They take turns: one runs until it sleeps or waits.

That needs a browser that can suspend WebAssembly (JSPI). In any other, a thread runs to its end at once.
"""

import _threading_local
import asyncio
import concurrent.futures.thread
import math
import queue
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import chain, count, repeat
from typing import Any

from pyodide.ffi import run_sync

from loopkit.browser import deadline
from loopkit.primm.kernel import can_overlap

SECONDS_BETWEEN_LOOKS = 0.002
QUICK_LOOKS = 3  # Most waits end at once, and a browser's shortest timer takes 4 ms.
MAIN = threading.get_ident()

_sleep, _submit, _run = time.sleep, ThreadPoolExecutor.submit, asyncio.run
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
        local=_threading_local.local,
    )
    vars(queue).update(SimpleQueue=vars(queue)["_PySimpleQueue"])
    vars(asyncio).update(run=run)
    vars(asyncio.get_running_loop()).update(run_in_executor=run_in_executor)
    vars(concurrent.futures.thread).update(_global_shutdown_lock=Lock())  # It is held while a thread starts.
    vars(time).update(sleep=sleep)
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign, assignment]


def wait_until(is_over: Callable[[], bool], seconds: float | None) -> bool:
    """Other threads run meanwhile."""
    end = time.monotonic() + (math.inf if seconds is None else seconds)
    pauses = chain([0] * QUICK_LOOKS, repeat(SECONDS_BETWEEN_LOOKS))
    while not is_over() and (left := end - time.monotonic()) > 0:
        if _running == MAIN or not can_overlap():
            deadline.check()
        if can_overlap():
            _suspend_for(asyncio.sleep(min(left, next(pauses))))
        else:
            _sleep(min(left, SECONDS_BETWEEN_LOOKS))
    return is_over()


def _suspend_for(work: Awaitable[Any]) -> Any:
    global _running
    waiting, _running = _running, MAIN
    try:
        return run_sync(work)
    finally:
        _running = waiting


def run(main: Any, **options: Any) -> Any:
    """As in JupyterLab, `asyncio.run` fails in a cell and works on another thread."""
    return _run(main, **options) if _running == MAIN else _suspend_for(main)


def run_in_executor(pool: Executor | None, task: Callable[..., Any], *args: Any) -> Awaitable[Any]:
    return asyncio.wrap_future((pool or ThreadPoolExecutor()).submit(task, *args))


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
    def run_to_its_end() -> None:
        global _running
        starter, _running = _running, handle.ident
        try:
            work()
        finally:
            _running, handle.has_ended = starter, True

    if can_overlap():
        asyncio.get_running_loop().call_soon(run_to_its_end)
    else:
        without_overlap.append(handle.ident)
        run_to_its_end()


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
