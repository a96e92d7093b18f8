"""The Investigate widget: a plain function, and a control for each of its arguments."""

import gc
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from ipywidgets import Box, Checkbox, Dropdown, IntSlider, Text, Textarea, Widget

from loopkit.primm.views.elements import View
from loopkit.primm.views.output_area import OutputArea

_WHOLE_LABEL = {"description_width": "initial"}


def explore(draw: Callable[..., View], **controls: Widget) -> None:
    """Show the controls above `draw(**values)`. The drawing is plain HTML, so it survives a save."""

    _freeze_imported_objects()

    def current() -> View:
        return draw(**{name: control.value for name, control in controls.items()})

    OutputArea(Box(list(controls.values())).add_class("lk-controls"))
    drawing = OutputArea(current())
    for control in controls.values():
        control.observe(lambda _: drawing.show(current()), "value")


@cache
def _freeze_imported_objects() -> None:
    """A full garbage collection over the SDK's classes takes 0.1 s, and would delay some slider's move."""
    gc.freeze()


def slider(label: str, low: int, high: int, value: int, step: int = 1) -> Widget:
    return IntSlider(value, low, high, step, description=label, style=_WHOLE_LABEL)


def choice(label: str, options: Iterable[str] | Mapping[str, Any], value: Any = None) -> Widget:
    """Starts on `value`, or on the first option. A mapping gives each label its value."""
    listed = list(options.items()) if isinstance(options, Mapping) else list(options)
    start = {} if value is None else {"value": value}
    return Dropdown(options=listed, **start, description=label, style=_WHOLE_LABEL)


def toggle(label: str, value: bool = False) -> Widget:
    return Checkbox(value, description=label, indent=False)


def text(label: str, value: str = "") -> Widget:
    """One line, or a box if `value` has several."""
    rows = value.count("\n") + 1
    if rows == 1:
        return Text(value, description=label, style=_WHOLE_LABEL)
    return Textarea(value, description=label, rows=rows, style=_WHOLE_LABEL)
