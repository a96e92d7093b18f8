"""What the code of a prediction did, which option that makes true, and the explanation."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from loopkit.client.log import Exchange

Basis = Literal["SDK", "API", "staged"]


@dataclass(frozen=True)
class Observation:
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
    judge: Callable[[Observation], Any] | None = None  # gives the value of the option that came true, or None
    sources: Mapping[str, str] = field(default_factory=dict)  # title and address
    evidence: str = ""  # how well this is known, shown in a fold
    topic: str = ""  # a lasting name, which ties a flashcard to this prediction
    needs_overlap: bool = False  # its result depends on threads that run at the same time


@dataclass(frozen=True, kw_only=True)
class PredictionSpec(Notes):
    """A lesson's prediction. Write the question and the labels as literals: `loopkit progress` reads them."""

    question: str
    options: Mapping[str, Any]


def what_happened(options: Mapping[str, Any], seen: Observation, notes: Notes) -> str | None:
    """The label of the option that fits what the code did."""
    # A test of the expected value may hold for an exception too, so its class comes first.
    ordered = sorted(options.items(), key=lambda item: bool(seen.error) and not isinstance(item[1], type))
    with suppress(Exception):  # Edited code can hand a judge anything at all. Then no option fits.
        observation = notes.judge(seen) if notes.judge else seen.error or seen.value
        return next((label for label, value in ordered if _fits(value, observation)), None)
    return None


def _fits(option: Any, observation: Any) -> bool:
    if isinstance(option, type):
        return isinstance(observation, option)
    with suppress(Exception):
        return bool(option(observation) if callable(option) else option == observation)
    return False
