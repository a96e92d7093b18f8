"""After the votes: which misconceptions survived, and every round as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from loopkit.classroom.room import Poll, Room

COLUMNS = ["class", "topic", "question", "option", "happened"]
COLUMNS += ["round_1", "round_1_sure", "round_2", "round_2_sure", "misconception"]


@dataclass(frozen=True)
class Survivor:
    """A wrong option that still had votes in the last round that anyone voted in."""

    topic: str
    question: str
    option: str
    votes: list[int]  # in each round
    voters: int  # in the last
    sure: int
    misconception: str

    @property
    def standing(self) -> str:
        earlier = f" ({self.votes[0]} before arguing)" if len(self.votes) > 1 else ""
        return f"{self.votes[-1]} of {self.voters}{earlier}, {self.sure} sure"


def survivors(polls: Iterable[Poll]) -> list[Survivor]:
    """The most widely held first."""
    found = [survivor for poll in polls for survivor in _survivors_of(poll)]
    return sorted(found, key=lambda each: (each.votes[-1] / each.voters, each.sure), reverse=True)


def _survivors_of(poll: Poll) -> Iterator[Survivor]:
    rounds = [counts for counts in poll.spread() if any(count.votes for count in counts)]
    if not (rounds and poll.reveal and poll.reveal.happened is not None):
        return
    asked, voters = poll.question, sum(count.votes for count in rounds[-1])
    for option, last in enumerate(rounds[-1]):
        if last.votes and option != poll.reveal.happened:
            votes, why = (
                [counts[option].votes for counts in rounds],
                poll.reveal.misconceptions.get(option, ""),
            )
            yield Survivor(asked.topic, asked.text, asked.options[option], votes, voters, last.sure, why)


def summary(room: Room) -> str:
    lines = []
    for number, polls in enumerate(filter(None, room.classes), 1):
        found = survivors(polls.values())
        lines += [
            f"Class {number}. Predictions: {len(polls)}. Misconceptions that survived: {len(found)}.",
            "",
        ]
        for each in found:
            lines += [f"{each.topic} {each.question}".strip(), f"  {each.option}: {each.standing}"]
            lines += [f"  {each.misconception}", ""] if each.misconception else [""]
    return "\n".join(lines).rstrip()


def write_csv(room: Room, path: Path) -> None:
    # Without the byte-order mark, Excel garbles accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        for number, polls in enumerate(filter(None, room.classes), 1):
            writer.writerows([number, *row] for poll in polls.values() for row in _rows(poll))


def _rows(poll: Poll) -> Iterator[list[str | int]]:
    asked, spread = poll.question, poll.spread()
    happened, notes = (poll.reveal.happened, poll.reveal.misconceptions) if poll.reveal else (None, {})
    for option, label in enumerate(asked.options):
        verdict = "" if happened is None else "yes" if option == happened else "no"
        counts = [number for each in spread for number in (each[option].votes, each[option].sure)]
        names = [_as_text(asked.topic), _as_text(asked.text), f"{ascii_uppercase[option]}. {label}"]
        yield [*names, verdict, *counts, *[""] * (4 - len(counts)), _as_text(notes.get(option, ""))]


def _as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a formula, or making a number or a date."""
    return f"'{text}" if re.match(r"[\s=+\-@\d.($]", text) else text
