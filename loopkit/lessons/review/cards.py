"""The flashcards of all lessons. A topic such as "06.1" is the first prediction of notebook 6."""

from importlib import import_module
from pathlib import Path

from loopkit import lessons
from loopkit.kit import Card


def all_cards() -> list[Card]:
    files = Path(lessons.__file__).parent.glob("*/predictions.py")
    modules = [import_module(f"{lessons.__name__}.{file.parent.name}.predictions") for file in files]
    cards = [card for module in modules for card in getattr(module, "CARDS", ())]
    return sorted(cards, key=lambda card: card.topics[0])
