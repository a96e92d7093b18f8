"""Keeps code off the network, together with every thread and pool task that it starts."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partialmethod
from typing import Any

import httpx2

_is_offline = ContextVar("is_offline", default=False)
_open_blocks: list[None] = []  # One item for each `offline()` in progress, in any thread.


class NotSent(BaseException):
    """Code that was started inside `offline()` tried to reach a network."""


@contextmanager
def offline() -> Iterator[None]:
    """No SDK client in any thread sends during the block. What the block starts stays offline after it."""
    _install_guards()
    _open_blocks.append(None)
    token = _is_offline.set(True)
    try:
        yield
    finally:
        _is_offline.reset(token)
        _open_blocks.pop()


@cache
def _install_guards() -> None:
    """They are never removed, because a thread can outlive the block that started it."""
    for owner, name, guard in [
        (httpx2.HTTPTransport, "handle_request", _send),
        (httpx2.AsyncHTTPTransport, "handle_async_request", _send),
        (threading.Thread, "start", _start),
        (ThreadPoolExecutor, "submit", _submit),
    ]:
        setattr(owner, name, partialmethod(guard, getattr(owner, name)))
    sys.addaudithook(_refuse_sockets)


def _send(transport: object, send: Callable[..., Any], request: httpx2.Request) -> Any:
    if _open_blocks or _is_offline.get():
        raise NotSent("Code that a check started cannot send requests.")
    return send(transport, request)


def _refuse_sockets(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo") and _is_offline.get():
        is_asyncio_on_windows = "socketpair" in sys._getframe(1).f_code.co_name
        if not is_asyncio_on_windows:
            raise NotSent("Code that a check started cannot use the network.")


def _start(thread: Any, start: Callable[..., None]) -> None:
    if _is_offline.get():
        run = thread.run
        thread.run = lambda: _call(True, run)
    start(thread)


def _submit(pool: object, submit: Callable[..., Any], /, *task: Any, **keywords: Any) -> Any:
    """The task is offline and the pool's thread is not, so the pool still works after the block."""
    if _is_offline.get():
        return _call(False, submit, pool, _call, True, *task, **keywords)
    return submit(pool, *task, **keywords)


def _call(is_offline: bool, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    token = _is_offline.set(is_offline)
    try:
        return function(*arguments, **keywords)
    finally:
        _is_offline.reset(token)
