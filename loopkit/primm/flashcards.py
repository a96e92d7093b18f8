"""Flashcards: their order for one learner, a widget to turn them, and a file that Anki imports."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from ipywidgets import Button, HBox

from loopkit.primm.views.elements import View, inline, note, render
from loopkit.primm.views.output_area import OutputArea

# https://docs.ankiweb.net/importing/text-files.html
ANKI_HEADERS = "#separator:Tab\n#html:true\n#notetype:Basic\n#deck:{deck}\n#tags column:3\n"


@dataclass(frozen=True)
class Card:
    topics: Sequence[str]  # as in Notes.topic
    front: str
    back: str

    def is_on(self, topics: Iterable[str]) -> bool:
        return not set(self.topics).isdisjoint(topics)


def study(cards: Sequence[Card], missed: Sequence[str] = ()) -> None:
    """Cards on the `missed` topics come first. One button turns and advances, so the focus can stay on it."""
    ordered = sorted(cards, key=lambda card: not card.is_on(missed))
    pile, is_turned = deque(ordered), False
    onward, again = Button(button_style="primary"), Button(description="Again later")
    OutputArea(HBox([onward, again]))
    face = OutputArea()

    def draw() -> None:
        onward.description = "Start over" if not pile else "Knew it" if is_turned else "Turn over"
        card = pile[0] if pile else None
        face.show(
            render("flashcards.html", "face", card=card, is_turned=is_turned, left=len(pile), missed=missed)
        )

    def on_click(button: Button) -> None:
        nonlocal is_turned
        if not pile:
            pile.extend(ordered)
        elif button is again:
            pile.rotate(-1)
            is_turned = False
        elif is_turned:
            pile.popleft()
            is_turned = False
        else:
            is_turned = True
        draw()

    onward.on_click(on_click)
    again.on_click(on_click)
    draw()


def anki_text(cards: Iterable[Card], deck: str) -> str:
    """Fields are escaped HTML. All are quoted, so a tab, a quote or a leading # in one is harmless."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        [_field(card.front), _field(card.back), " ".join(f"loop::{topic}" for topic in card.topics)]
        for card in cards
    )
    return ANKI_HEADERS.format(deck=deck) + text.getvalue()


def _field(text: str) -> str:
    return str(inline(text).html).replace("\n", "<br>")


def export(cards: Sequence[Card], deck: str, path: Path) -> View:
    """Writes to `path`, or to the next numbered name if something else is there."""
    content = anki_text(cards, deck).encode()
    names = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
    try:
        saved = next(n for n in names if not n.exists() or (n.is_file() and n.read_bytes() == content))
        saved.write_bytes(content)
    except OSError as error:
        return note(f"The cards could not be saved: {error}", "bad")
    kept = f" A different {path.name} was there already, and is untouched." if saved != path else ""
    return note(f"{len(cards)} cards are in {saved}.{kept} In Anki, choose File, then Import.", "good")


def offer_export(cards: Sequence[Card], deck: str, path: Path) -> None:
    """Behind a button, so that Run All writes nothing."""
    button = Button(description="Export for Anki")
    OutputArea(button)
    outcome = OutputArea()
    button.on_click(lambda _: outcome.show(export(cards, deck, path)))
