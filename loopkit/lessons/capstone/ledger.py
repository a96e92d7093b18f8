"""Runs with a known number of rounds, and a chart of their tokens."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from loopkit.kit import Exchange, View, bars, call, exchanges, say, simulate
from loopkit.lessons.capstone.library import NOTES

FETCHED = ["note-003", "note-006", "note-009", "note-001"]


def four_rounds(assistant: Callable[..., Any], extra_tokens: int) -> list[Exchange]:
    """A staged run that fetches one note in each round. The first note is longer by about this much."""
    notes = NOTES | {FETCHED[0]: NOTES[FETCHED[0]] + " oven" * extra_tokens}
    staged = simulate(*(say(call("get_note", note_id=each)) for each in FETCHED), say("Two years."))
    assistant(
        staged, "How long is the oven's warranty?", handlers={"get_note": lambda note_id: notes[note_id]}
    )
    return list(exchanges(staged))


def growth(runs: Mapping[str, Sequence[Exchange]]) -> View:
    """One bar for each request, split by where its tokens come from."""
    rows = {}
    for name, run in runs.items():
        usages = [exchange.usage for exchange in run if exchange.usage]
        for number, usage in enumerate(usages, start=1):
            opening = usages[0]["input_tokens"]
            rows[f"{name}, request {number}"] = (
                opening,
                usage["input_tokens"] - opening,
                usage["output_tokens"],
            )
    return bars(rows, ["system, tools and question", "earlier rounds", "output"], "tokens")
