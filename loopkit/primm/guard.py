"""Runs the learner's code so that a loop without end cannot take the kernel with it."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable

from loopkit.primm.tracebacks import own_lines

SECONDS_ALLOWED = 4.0
TRIES_TO_UNWIND = 10


class Runaway(BaseException):
    """Not an Exception, so that the SDK and the learner's own handlers let it through."""


class Parked(BaseException):
    """For a loop whose bare `except:` swallows everything: the thread that raises this sleeps for good."""

    def __init__(self) -> None:
        threading.Event().wait()


class Guard:
    def __init__(self, module: str) -> None:
        self.module = module
        self.over = threading.Event()
        self.error: BaseException | None = None
        self.reason = ""  # why the code was stopped, if it was
        self.place = ""
        self.timed_out = False

    def run(self, work: Callable[[], None]) -> None:
        bystanders = set(sys._current_frames())
        worker = threading.Thread(target=self._work, args=[work], daemon=True)
        worker.start()
        try:
            if not self.over.wait(SECONDS_ALLOWED):
                self.timed_out = True
                self.reason = (
                    f"Your code was still running after {SECONDS_ALLOWED:g} seconds, so it was stopped."
                )
                self.place = "\n".join(self._inside_own_code(bystanders).get(worker.ident or 0, []))
        finally:
            if self.reason or not self.over.is_set():  # The latter after Jupyter's Interrupt.
                self._end_threads(worker, bystanders)

    def abort(self, reason: str) -> None:
        """Called in the learner's thread, when a limit is passed."""
        self.reason = self.reason or reason
        self.place = self.place or "\n".join(own_lines(reversed([*traceback.walk_stack(None)]), self.module))
        self.over.set()
        raise Runaway(reason)

    def _work(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self.error = error
        self.over.set()

    def _inside_own_code(self, bystanders: set[int]) -> dict[int, list[str]]:
        stacks = {
            ident: own_lines(reversed([*traceback.walk_stack(frame)]), self.module)
            for ident, frame in sys._current_frames().items()
            if ident not in bystanders
        }
        return {ident: lines for ident, lines in stacks.items() if lines}

    def _end_threads(self, worker: threading.Thread, bystanders: set[int]) -> None:
        for signal in [Runaway] * TRIES_TO_UNWIND + [Parked]:
            worker.join(0.02)
            for ident in self._inside_own_code(bystanders):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(signal))
