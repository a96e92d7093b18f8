"""Areas in a cell's output that a button or a slider can redraw. A learner's view in one survives a save."""

from typing import Any

from IPython.display import DisplayHandle
from ipywidgets import Output, Widget

from loopkit.primm.kernel import is_teaching
from loopkit.primm.views.elements import View

Bundle = dict[str, Any]

NOTHING: Bundle = {"text/html": '<span class="lk-nothing"></span>'}
# A reloaded page ignores redraws. The JupyterLab extension then shows this text in the widget's place.
WITHOUT_CONTROLS = "Run this cell to get its controls."


class OutputArea:
    def __init__(self, content: View | Widget | Bundle = NOTHING, display_id: str | None = None) -> None:
        # A class draws in a widget, so that its saved notebook never holds a reveal.
        self.unsaved = Output() if is_teaching() else None
        self.handle = DisplayHandle(None if self.unsaved else display_id)
        if self.unsaved:
            self.show(content)
        self.handle.display(self.unsaved or _bundle(content), raw=not self.unsaved)

    def show(self, content: View | Widget | Bundle, metadata: Bundle | None = None) -> None:
        if self.unsaved:
            output = {"output_type": "display_data", "data": _bundle(content), "metadata": metadata or {}}
            self.unsaved.outputs = () if content == NOTHING else (output,)
        else:
            self.handle.update(_bundle(content), raw=True, metadata=metadata)


def _bundle(content: View | Widget | Bundle) -> Bundle:
    if isinstance(content, View):
        return {"text/html": content._repr_html_()}
    if isinstance(content, Widget):
        return {**content._repr_mimebundle_(), "text/plain": WITHOUT_CONTROLS}
    return content
