"""Keeps a block's output in the kernel until the prediction is answered.

It patches the stream objects and does not redirect them, so it also catches logging handlers and threads.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any
from unittest.mock import patch

from ipywidgets import Layout

from loopkit.primm.kernel import shell
from loopkit.primm.views.elements import code
from loopkit.primm.views.output_area import NOTHING, Bundle, OutputArea
from loopkit.primm.views.tracebacks import own_traceback


@dataclass
class Output:
    data: Bundle
    metadata: Bundle | None = None
    display_id: str | None = None
    printed: list[str] = field(default_factory=list)


class HeldOutput:
    """Holds from its creation until `stop`."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self.comm_ids: set[str] = set()
        self.widget_messages: list[Callable[[], object]] = []
        publisher, comm_class = shell().display_pub, _comm_class()
        self.publish, self.send = publisher.publish, comm_class.publish_msg
        self.patches = ExitStack()
        for owner, name, replacement in [
            (sys.stdout, "write", self._write),
            (sys.stderr, "write", self._write),
            (publisher, "publish", self._display),
            (publisher, "clear_output", lambda *_, **__: self.outputs.clear()),
            (comm_class, "publish_msg", lambda *arguments, **options: self._send(*arguments, **options)),
        ]:
            self.patches.enter_context(patch.object(owner, name, replacement))

    def stop(self, error: BaseException | None = None) -> None:
        self.patches.close()
        if error:
            self.outputs.append(Output({"text/html": code(own_traceback(error), tone="bad")._repr_html_()}))

    def create_areas(self) -> None:
        """A button's callback cannot add output to a cell, only redraw what is there."""
        self.areas = [OutputArea(display_id=output.display_id) for output in self.outputs]

    def show(self) -> None:
        while self.widget_messages:
            self.widget_messages.pop(0)()
        for area, output in zip(self.areas, self.outputs, strict=True):
            area.show(output.data or {"text/plain": "".join(output.printed)}, output.metadata)

    def hide(self) -> None:
        for area in self.areas:
            area.show(NOTHING)

    def _write(self, text: str) -> int:
        if not (self.outputs and self.outputs[-1].printed):
            self.outputs.append(Output({}))
        self.outputs[-1].printed.append(text)
        return len(text)

    def _display(self, data: Bundle, metadata: Bundle | None = None, **options: Any) -> None:
        display_id = (options.get("transient") or {}).get("display_id")
        if not options.get("update"):
            self.outputs.append(Output(data, metadata, display_id))
        elif held := [output for output in self.outputs if output.display_id == display_id]:
            for output in held:
                output.data, output.metadata = data, metadata
        else:
            self.publish(data, metadata, **options)

    def _send(self, comm: Any, kind: str, *arguments: Any, **options: Any) -> None:
        if kind == "comm_open":
            self.comm_ids.add(comm.comm_id)
            comm.kernel = shell().kernel  # A widget sends no update while its comm has none.
        if comm.comm_id in self.comm_ids:
            self.widget_messages.append(partial(self.send, comm, kind, *arguments, **options))
        else:
            self.send(comm, kind, *arguments, **options)


@cache
def _comm_class() -> Any:
    """Each kind of kernel has its own."""
    return type(Layout().comm)
