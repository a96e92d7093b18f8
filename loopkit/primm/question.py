"""A prediction as data: what was asked, what the code did and what the learner said."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from loopkit.client.log import Exchange

Basis = Literal["SDK", "API", "staged"]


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


@dataclass(frozen=True)
class Seen:
    """What the body of a prediction did."""

    value: Any
    error: Exception | None
    exchanges: Sequence[Exchange]


@dataclass(frozen=True)
class Notes:
    """What a prediction's reveal says. In its texts, backticks mark code and a blank line a paragraph."""

    explanation: str = ""
    misconceptions: Mapping[Any, str] = field(default_factory=dict)  # by the wrong option's value
    rests_on: Sequence[Basis] = ()
    judge: Callable[[Seen], Any] | None = None  # gives the value of the option that came true, or None
    sources: Mapping[str, str] = field(default_factory=dict)  # title and address
    differs: str = ""  # what older material says instead
    topic: str = ""  # a lasting name, which ties a flashcard to this prediction


def what_happened(options: Mapping[str, Any], seen: Seen, notes: Notes) -> str | None:
    """The label of the option that fits what the code did."""
    try:
        observation = notes.judge(seen) if notes.judge else seen.error or seen.value
        return next((label for label, value in options.items() if _fits(value, observation)), None)
    except Exception:  # Edited code can hand a judge anything at all. Then no option fits.
        return None


def _fits(option: Any, observation: Any) -> bool:
    if isinstance(option, type):
        return isinstance(observation, option)
    return bool(option(observation) if callable(option) else option == observation)
