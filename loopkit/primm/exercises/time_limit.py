"""Runs the learner's code with a time limit, so that an endless loop cannot block the kernel."""

import asyncio
import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

from loopkit.primm.views.tracebacks import own_lines

SECONDS_ALLOWED = 4.0
TRIES_TO_UNWIND = 5


class Runaway(BaseException):
    """Not an Exception, so that the SDK and the learner's own handlers let it through."""

    module = ""

    def __init__(self) -> None:
        self.thread = threading.current_thread()

    def __del__(self) -> None:
        # If this is garbage-collected in the learner's frame, a bare `except:` caught it. Nothing can end
        # that loop, so block its thread here, where it holds no library's lock.
        caller = sys._getframe().f_back
        is_in_learners_frame = caller and caller.f_globals.get("__name__") == self.module
        if is_in_learners_frame and threading.current_thread() is self.thread:
            threading.Event().wait()


class TimeLimit:
    def __init__(self, module: str) -> None:
        self.module = module
        self.runaway = type("Runaway", (Runaway,), {"module": module})
        self.finished = threading.Event()
        self.error: BaseException | None = None
        self.reason = ""  # why the code was stopped, if it was
        self.place = ""  # the learner's stack at that moment
        self.timed_out = False

    def run(self, work: Callable[[], None]) -> None:
        other_threads = set(sys._current_frames())
        worker = threading.Thread(target=self._work, args=[work, asyncio._get_running_loop()], daemon=True)
        try:
            worker.start()
            if not self.finished.wait(SECONDS_ALLOWED):
                self.time_out(SECONDS_ALLOWED, self._learner_stacks(other_threads).get(worker.ident or 0, []))
        except KeyboardInterrupt as interrupt:
            # IPython shows this in place of a traceback. Run All still stops.
            vars(interrupt)["_render_traceback_"] = lambda: ["You interrupted the check."]
            raise
        finally:
            if self.reason or not self.finished.is_set():  # The latter after Jupyter's Interrupt.
                self._end_threads(worker, other_threads)

    def time_out(self, seconds: float, stack: list[str]) -> None:
        self.reason = f"Your code was still running after {seconds:g} seconds, so it was stopped."
        self.place, self.timed_out = "\n".join(stack), True

    def abort(self, reason: str) -> None:
        """Called in the learner's thread, when a limit is passed."""
        self.reason = self.reason or reason
        self.place = self.place or "\n".join(own_lines(reversed([*traceback.walk_stack(None)]), self.module))
        self.finished.set()
        raise self.runaway

    def _work(self, work: Callable[[], None], event_loop: asyncio.AbstractEventLoop | None) -> None:
        asyncio._set_running_loop(event_loop)  # So that `asyncio.run` fails here if it fails in a cell.
        try:
            work()
        except BaseException as error:
            self.error = error
        self.finished.set()

    def _learner_stacks(self, other_threads: set[int]) -> dict[int, list[str]]:
        """By thread id, for each new thread that is inside the learner's code."""
        stacks = {
            ident: own_lines(reversed([*traceback.walk_stack(frame)]), self.module)
            for ident, frame in sys._current_frames().items()
            if ident not in other_threads
        }
        return {ident: lines for ident, lines in stacks.items() if lines}

    def _end_threads(self, worker: threading.Thread, other_threads: set[int]) -> None:
        for _ in range(TRIES_TO_UNWIND):
            worker.join(0.02)
            for ident in self._learner_stacks(other_threads):
                self._raise_in(ident)
        # While an exception waits for a sleeping thread, Python 3.11 hangs any code that is traced, as
        # in notebook 7's widget. Taking one here clears that state.
        with suppress(Runaway):
            self._raise_in(threading.get_ident())
            worker.join(0)

    def _raise_in(self, ident: int) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(self.runaway))
