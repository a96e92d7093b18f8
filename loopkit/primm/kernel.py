"""The little that loopkit asks of the Jupyter kernel."""

from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle
from ipywidgets import Widget

from loopkit.primm.views import View

Bundle = dict[str, Any]

NOTHING: Bundle = {"text/html": '<span class="lk-nothing"></span>'}


def shell() -> Any:
    ipython = get_ipython()
    if not hasattr(ipython, "kernel"):
        raise RuntimeError("This part of loopkit needs a notebook. Open one with `loopkit lab`.")
    return ipython


def running_cell() -> dict[str, Any]:
    """The execute request: `code`, `allow_stdin` and so on."""
    return dict(shell().kernel.get_parent().get("content", {}))


def has_learner() -> bool:
    """A frontend with a person at it allows input(); nbclient and other headless runners do not."""
    return bool(running_cell().get("allow_stdin"))


class Slot:
    """A place in a cell's output that can be redrawn later. A view in it is saved with the notebook."""

    def __init__(self, content: View | Widget | Bundle = NOTHING, display_id: str | None = None) -> None:
        self.handle = DisplayHandle(display_id)
        self.handle.display(_bundle(content), raw=True)

    def show(self, content: View | Widget | Bundle) -> None:
        self.handle.update(_bundle(content), raw=True)


def _bundle(content: View | Widget | Bundle) -> Bundle:
    if isinstance(content, View):
        return {"text/html": content._repr_html_()}
    if isinstance(content, Widget):
        return {**content._repr_mimebundle_(), "text/plain": "Run this cell to get its controls."}
    return content
