"""Areas in a cell's output that a button or a slider can redraw. A view in one survives a save."""

from functools import lru_cache
from typing import Any
from uuid import uuid4

from IPython.display import DisplayHandle
from ipywidgets import HTML, Output, VBox, Widget

from loopkit.primm.kernel import is_teaching, shell
from loopkit.primm.views.elements import View

Bundle = dict[str, Any]

UNSEEN = '<span class="lk-nothing"></span>'
NOTHING: Bundle = {"text/html": UNSEEN}
RELOADED = "The page was reloaded, so this cell cannot redraw. Choose Run, then Run All Cells."


class OutputArea:
    def __init__(self, content: View | Widget | Bundle = NOTHING, display_id: str | None = None) -> None:
        self.alarm = _alarm_of_cell(shell().execution_count)
        self.handle = UnsavedDisplay() if is_teaching() else DisplayHandle(display_id)
        self.handle.display(self._bundle(content), raw=True)

    def show(self, content: View | Widget | Bundle) -> None:
        self.handle.update(self._bundle(content), raw=True)
        self.alarm.test()

    def _bundle(self, content: View | Widget | Bundle) -> Bundle:
        if isinstance(content, View):
            return {"text/html": content._repr_html_()}
        if isinstance(content, Widget) and is_teaching():
            return dict(content._repr_mimebundle_())
        if isinstance(content, Widget):
            box = VBox([content, self.alarm.widget()])
            return {**box._repr_mimebundle_(), "text/plain": "Run this cell to get its controls."}
        return content


class UnsavedDisplay:
    """A display handle for a class. It draws in a widget, so the saved notebook never holds a reveal."""

    def display(self, bundle: Bundle, raw: bool) -> None:
        self.widget = Output()
        self.update(bundle, raw)
        DisplayHandle().display(self.widget)

    def update(self, bundle: Bundle, raw: bool) -> None:
        output = {"output_type": "display_data", "data": bundle, "metadata": {}}
        self.widget.outputs = () if bundle == NOTHING else (output,)


class ReloadAlarm:
    """A reloaded page keeps its widgets but ignores redraws, and the kernel is never told.

    So each redraw puts a notice in a widget, and hides it with a style that is itself sent as a redraw.
    """

    def __init__(self) -> None:
        self.notice: Widget | None = None
        self.mark = "lk-none"

    def widget(self) -> Widget:
        if self.notice is None:
            self.notice = HTML(layout={"margin": "0"})
            self.style = DisplayHandle()
            self.style.display(NOTHING, raw=True)
        return self.notice

    def test(self) -> None:
        if self.notice is not None:
            before, self.mark = self.mark, f"lk-{uuid4().hex}"
            hiding = f"<style>.{before}, .{self.mark} {{display: none}}</style>"
            self.style.update({"text/html": UNSEEN + hiding}, raw=True)
            self.notice.value = f'<b class="{self.mark}" role="alert">! {RELOADED}</b>'


@lru_cache(maxsize=1)
def _alarm_of_cell(_execution_count: int) -> ReloadAlarm:
    return ReloadAlarm()
