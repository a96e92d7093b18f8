"""Fits JupyterLite's kernel and the kit to each other."""

import builtins
import math
import os
import sqlite3
import subprocess
import sys
import traceback
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import httpx2
from pyodide.ffi import jsnull
from pyodide_kernel.comm import Comm

from loopkit.browser import DRIVE, deadline, sqlite, threads
from loopkit.browser.refusal import refuse
from loopkit.client import connection
from loopkit.primm.exercises.time_limit import Runaway, TimeLimit
from loopkit.primm.kernel import shell
from loopkit.primm.views.elements import note
from loopkit.primm.views.output_area import OutputArea
from loopkit.primm.views.tracebacks import own_lines
from loopkit.progress import store
from loopkit.workbook import folders

SECONDS_FOR_A_CHECK = 10.0  # Python is about half as fast here.
MOST_WRITES = 20_000  # Each is a message to the page, which freezes under a flood of them.
NO_OVERLAP = (
    "This browser cannot run threads at the same time, so they ran one after another. The times and the "
    "order can differ from the text, and no check or prediction counts that against you. A current "
    "Chrome, Edge or Firefox can run them."
)

_writes = count()


def adapt() -> None:
    ipython, comms = shell(), shell().kernel.comm_manager
    replacements: list[tuple[Any, str, object]] = [
        (connection, "_live", refuse("Live mode")),
        (httpx2.HTTPTransport, "__init__", refuse("A client for the real API")),
        (httpx2.AsyncHTTPTransport, "__init__", refuse("A client for the real API")),
        (subprocess.Popen, "__init__", refuse("Running a command")),
        (os, "system", refuse("Running a command")),
        (ipython, "system", refuse("Running a command")),
        (ipython, "getoutput", refuse("Running a command")),
        (ipython, "set_next_input", _set_next_input),
        (ipython.Completer, "use_jedi", False),
        (comms, "comm_msg", _with_new_limits(comms.comm_msg)),
        (ipython.kernel, "run", _with_new_limits(ipython.kernel.run)),
        (Comm, "publish_msg", _with_nulls(Comm.publish_msg)),
        (type(sys.stdout), "write", _limited(type(sys.stdout).write)),
        (TimeLimit, "run", _run_with_deadline),
        (Runaway, "__del__", lambda _: None),
        (folders, "_enclosing_workbook", lambda: Path(DRIVE)),  # A search of the drive is slow.
        (store, "_connect", sqlite.connect_to_copy),
        (sqlite3, "connect", partial(sqlite3.connect, factory=sqlite.Connection)),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)
    ipython.InteractiveTB.set_mode("Plain")  # The usual mode takes half a minute for a deep traceback.
    ipython.events.register("pre_run_cell", _give_time_for_input)
    ipython.events.register("post_run_cell", _say_if_nothing_overlapped)
    threads.install()
    deadline.watch_the_learners_code()


def _with_new_limits(handle: Callable[..., Any]) -> Callable[..., Any]:
    def handle_message(*arguments: Any) -> Any:
        global _writes
        _writes = count()
        deadline.restart()
        threads.without_overlap.clear()
        # A folder on the drive keeps its modification time, so imports would never see a new file in it.
        sys.path_importer_cache.pop(str(Path.cwd()), None)
        return handle(*arguments)

    return handle_message


def _set_next_input(text: str, replace: bool = False) -> None:
    shell().payload_manager.write_payload({"source": "set_next_input", "text": text, "replace": replace})


def _give_time_for_input(_: object) -> None:
    """JupyterLite sets `input` anew for each cell."""
    builtins.input = deadline.within(math.inf)(builtins.input)


def _with_nulls(publish: Callable[..., None]) -> Callable[..., None]:
    """JupyterLite drops a None, so a control that is cleared would still show its choice."""

    def publish_state(comm: object, kind: str, data: Any = None, **options: Any) -> None:
        if data and "state" in data:
            data = data | {"state": {k: jsnull if v is None else v for k, v in data["state"].items()}}
        publish(comm, kind, data, **options)

    return publish_state


def _limited(write: Callable[[Any, str], object]) -> Callable[[Any, str], int]:
    def limited_write(stream: Any, text: str) -> int:
        if next(_writes) == MOST_WRITES:
            raise deadline.Stopped("This cell printed too much. Does a loop never end?")
        write(stream, text)
        return len(text)

    return limited_write


def _say_if_nothing_overlapped(_: object) -> None:
    deadline.restart()
    if threads.without_overlap:
        OutputArea(note(NO_OVERLAP, "warn"))


def _run_with_deadline(limit: TimeLimit, work: Callable[[], None]) -> None:
    try:
        with deadline.within(SECONDS_FOR_A_CHECK):
            work()
    except BaseException as error:
        limit.error = error
    if isinstance(limit.error, deadline.Stopped) and not limit.reason:
        stack = own_lines(traceback.walk_tb(limit.error.__traceback__), limit.module)
        limit.time_out(SECONDS_FOR_A_CHECK, stack)
