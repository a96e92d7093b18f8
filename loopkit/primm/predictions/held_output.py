"""Keeps a block's output in the kernel until the prediction is answered.

Every message to the page goes through the kernel's session, so holding it there also catches
logging handlers, other threads and widgets, which a redirected sys.stdout would miss.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from loopkit.primm.kernel import shell
from loopkit.primm.views.elements import code
from loopkit.primm.views.output_area import NOTHING, Bundle, OutputArea
from loopkit.primm.views.tracebacks import own_traceback


@dataclass
class Output:
    data: Bundle
    display_id: str | None = None
    is_printed: bool = False


class HeldOutput:
    def __init__(self) -> None:
        self.kernel = shell().kernel
        self.outputs: list[Output] = []
        self.slots: list[OutputArea] = []
        self.comm_ids: set[str] = set()
        self.widget_messages: list[Callable[..., object]] = []

    def start(self) -> None:
        _flush()
        self.send = self.kernel.session.send
        self.kernel.session.send = self._intercept

    def stop(self, error: BaseException | None = None) -> None:
        _flush()
        self.kernel.session.send = self.send
        if error:
            self.outputs.append(Output({"text/html": code(own_traceback(error), tone="bad")._repr_html_()}))

    def reserve_room(self) -> None:
        """A button's callback cannot add output to a cell, only redraw what is there."""
        self.slots = [OutputArea(display_id=output.display_id) for output in self.outputs]

    def show(self) -> None:
        while self.widget_messages:
            self.widget_messages.pop(0)(parent=self.kernel.get_parent())
        for slot, output in zip(self.slots, self.outputs, strict=True):
            slot.show(output.data)

    def hide(self) -> None:
        for slot in self.slots:
            slot.show(NOTHING)

    def _intercept(self, stream: Any, message: Any, content: Any = None, *rest: Any, **options: Any) -> Any:
        kind, body = (
            (message, content) if isinstance(message, str) else (message["msg_type"], message["content"])
        )
        if kind == "comm_open":
            self.comm_ids.add(body["comm_id"])
        if kind.startswith("comm_") and body.get("comm_id") in self.comm_ids:
            self.widget_messages.append(partial(self.send, stream, message, content, *rest, **options))
        elif not self._keep(kind, body):
            return self.send(stream, message, content, *rest, **options)
        return None

    def _keep(self, kind: str, body: Any) -> bool:
        if kind == "stream":
            if not (self.outputs and self.outputs[-1].is_printed):
                self.outputs.append(Output({"text/plain": ""}, is_printed=True))
            self.outputs[-1].data["text/plain"] += body["text"]
        elif kind == "display_data":
            self.outputs.append(Output(body["data"], body.get("transient", {}).get("display_id")))
        elif kind == "update_display_data":
            held = [output for output in self.outputs if output.display_id == body["transient"]["display_id"]]
            for output in held:
                output.data = body["data"]
            return bool(held)
        elif kind == "clear_output":
            self.outputs.clear()
        else:
            return False
        return True


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
