"""For each exercise: ALSO_RIGHT, a second solution, and WRONG, known mistakes with the message each draws."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wrong:
    name: str
    edits: dict  # replacements in the reference solution
    message: str
