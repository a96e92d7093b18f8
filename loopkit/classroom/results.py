"""After the votes: which misconceptions survived, and every round as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from loopkit.classroom.room import Poll, Room

COLUMNS = ["class", "topic", "question", "option", "happened"]
COLUMNS += ["round_1", "round_1_sure", "round_2", "round_2_sure", "misconception", "attempt"]


@dataclass(frozen=True)
class Misconception:
    """A wrong option that still had votes in the last round that anyone voted in."""

    topic: str
    question: str
    option: str
    explanation: str
    counts: str
    strength: tuple[float, int]  # its share of the votes, and how many were sure


def misconceptions(polls: Iterable[Poll]) -> list[Misconception]:
    """The most widely held first."""
    found = [each for poll in polls for each in _misconceptions_in(poll)]
    return sorted(found, key=lambda each: each.strength, reverse=True)


def _misconceptions_in(poll: Poll) -> Iterator[Misconception]:
    rounds = [each for each in poll.tally() if any(count.votes for count in each)]
    if not (rounds and poll.reveal and poll.reveal.happened is not None):
        return
    question, voters = poll.question, sum(count.votes for count in rounds[-1])
    for option, last in enumerate(rounds[-1]):
        if last.votes and option != poll.reveal.happened:
            before = f" ({rounds[0][option].votes} before arguing)" if len(rounds) > 1 else ""
            attempt = f", in attempt {poll.attempt}" if poll.attempt > 1 else ""
            counts = f"{last.votes} of {voters}{before}, {last.sure} sure{attempt}"
            label, why = question.options[option], poll.reveal.misconceptions.get(option, "")
            strength = last.votes / voters, last.sure
            yield Misconception(question.topic, question.text, label, why, counts, strength)


def summary(room: Room) -> str:
    lines = []
    for number, polls in enumerate(filter(None, room.classes), 1):
        found = misconceptions(polls)
        lines += [f"Class {number}. Predictions: {len(polls)}. Misconceptions that survived: {len(found)}.\n"]
        for each in found:
            lines += [f"{each.topic} {each.question}".strip(), f"  {each.option}: {each.counts}"]
            lines += [f"  {each.explanation}", ""] if each.explanation else [""]
    return "\n".join(lines).rstrip()


def write_csv(room: Room, path: Path) -> int:
    """Returns the number of rows below the header."""
    polls = [(number, poll) for number, polls in enumerate(filter(None, room.classes), 1) for poll in polls]
    rows = [[number, *row, poll.attempt] for number, poll in polls for row in _rows(poll)]
    # Without the byte-order mark, Excel garbles accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([COLUMNS, *rows])
    return len(rows)


def _rows(poll: Poll) -> Iterator[list[str | int]]:
    question, tally = poll.question, poll.tally()
    happened, notes = (poll.reveal.happened, poll.reveal.misconceptions) if poll.reveal else (None, {})
    for option, label in enumerate(question.options):
        verdict = "" if happened is None else "yes" if option == happened else "no"
        counts = [number for each in tally for number in (each[option].votes, each[option].sure)]
        names = [_as_text(question.topic), _as_text(question.text), f"{ascii_uppercase[option]}. {label}"]
        yield [*names, verdict, *counts, *[""] * (4 - len(counts)), _as_text(notes.get(option, ""))]


def _as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a formula, or making a number or a date."""
    return f"'{text}" if re.match(r"[\s=+\-@\d.($]", text) else text
