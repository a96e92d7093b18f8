"""The pieces that every output is drawn from. A plain string is always shown as text."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

TEMPLATES = Path(__file__).with_name("templates")

Tone = Literal["plain", "good", "bad", "warn"]


@dataclass(frozen=True, repr=False)
class View:
    html: Markup

    def __html__(self) -> Markup:
        return self.html

    def _repr_html_(self) -> str:
        # Each output carries the styles, so it stands alone in a saved file. Prices are not for MathJax.
        return f'<div class="lk tex2jax_ignore mathjax_ignore"><style>{_styles()}</style>{self.html}</div>'

    def __repr__(self) -> str:
        return Markup(str(self.html).replace("<", " <")).striptags()


@dataclass(frozen=True)
class Span:
    """A stretch of a timeline. `series` (0 to 3) picks its colour and pattern."""

    start: float
    length: float
    label: str = ""
    series: int = 0


def prose(text: str) -> View:
    """Paragraphs, with `code` between backticks."""
    paragraphs = [Markup("<p>{}</p>").format(inline(part)) for part in text.split("\n\n") if part]
    return View(Markup().join(paragraphs))


def inline(text: str) -> View:
    return View(Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))))


def stack(*parts: object) -> View:
    return render("parts.html", "stack", parts=parts)


def columns(parts: Mapping[str, object]) -> View:
    """Side by side, each under its title."""
    return render("parts.html", "columns", parts=parts)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], marked: Collection[int] = ()) -> View:
    return render("parts.html", "table", headers=headers, rows=rows, marked=marked)


def code(source: object, marked: Collection[int] = (), tone: Tone = "plain") -> View:
    """Text as it stands, or any other value as JSON. `marked` counts lines from 0."""
    if not isinstance(source, str):
        source = json.dumps(source, indent=2, ensure_ascii=False, default=repr)
    return render("parts.html", "code", lines=source.split("\n"), marked=marked, tone=tone)


def note(text: str, tone: Tone = "plain") -> View:
    return render("parts.html", "note", text=text, tone=tone)


def badge(text: object, tone: Tone = "plain") -> View:
    return render("parts.html", "badge", text=text, tone=tone)


def details(summary: object, part: object) -> View:
    return render("parts.html", "details", summary=summary, part=part)


def link(text: str, address: str) -> View:
    return render("parts.html", "link", text=text, address=address)


def bars(
    rows: Mapping[str, Sequence[float]], series: Sequence[str], unit: str = "", scale: float | None = None
) -> View:
    """One stacked bar for each row. A fixed `scale` keeps the axis still while a slider moves."""
    longest = max([scale or 0, *map(sum, rows.values())]) or 1
    return render("parts.html", "bars", rows=rows, series=series, unit=unit, longest=longest)


def timeline(
    lanes: Mapping[str, Sequence[Span]],
    series: Sequence[str] = (),
    unit: str = "s",
    scale: float | None = None,
) -> View:
    end = max([scale or 0, *(span.start + span.length for spans in lanes.values() for span in spans)]) or 1
    return render("parts.html", "timeline", lanes=lanes, series=series, unit=unit, end=end)


def render(template: str, macro: str, **values: Any) -> View:
    return View(getattr(_environment().get_template(template).module, macro)(**values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([TEMPLATES, TEMPLATES.parents[2]]),  # A tool names its own by their path.
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "prose": prose,
        "inline": inline,
        "number": lambda amount: f"{round(amount, 4):,.10g}",
        "json": lambda value: json.dumps(value, ensure_ascii=False),
    }
    return environment


@cache
def _styles() -> str:
    return re.sub(r"/\*.*?\*/|\n *", "", (TEMPLATES / "style.css").read_text(encoding="utf-8"))
