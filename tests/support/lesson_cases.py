"""The types in tests/lessons/: what a notebook claims, and known mistakes in its exercise."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Claim:
    """Checked in order, after every prediction is committed."""

    says: str
    cell: str
    shows: str  # a pattern that the cell's text must match
    edits: dict = field(default_factory=dict)  # first replace this source and run the cell again
    moves: dict = field(default_factory=dict)  # then set these controls, by label
    clicks: tuple = ()  # then press these buttons
    rerun: bool = False  # run the cell again even with no edits
    live: bool = True  # False where the pattern needs the simulator's own wording or counts


@dataclass(frozen=True)
class Wrong:
    name: str
    edits: dict  # replacements in the reference solution
    message: str


def up_to(stage):
    """The second solution for this notebook. Its file is read and not imported, which would load the SDK."""
    source = (Path(__file__).parents[1] / "lessons" / "second_loop.py").read_text(encoding="utf-8")
    return source.split("\n# Stage 7\n")[1].split(f"\n# Stage {stage + 1}\n")[0]
