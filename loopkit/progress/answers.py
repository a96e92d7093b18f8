"""A question and a learner's answer, as they are stored."""

import hashlib
import json
from dataclasses import dataclass

CONFIDENT = 4  # and above, on the scale of 1 to 5


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...]

    @property
    def version(self) -> str:
        """Changes with the wording, so an edited question never inherits an old answer."""
        return hashlib.sha256(json.dumps([self.text, sorted(self.options)]).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Answer:
    choice: str | None = None  # an option's label; None is a skip
    confidence: int | None = None
