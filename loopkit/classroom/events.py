"""The events of a class. Requests and the lines of the class file are read by the same models."""

import hashlib
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

MAX_OPTIONS = 26  # one letter each

RoundNumber = Annotated[int, Field(ge=1, le=2)]
Option = Annotated[int, Field(ge=0)]  # its place in the question
HandCount = Annotated[int, Field(ge=0, le=9999)]


class StrictModel(BaseModel, frozen=True, strict=True, extra="forbid"):
    pass


class PollQuestion(StrictModel, frozen=True):
    text: str
    options: Annotated[tuple[str, ...], Field(min_length=2, max_length=MAX_OPTIONS)]
    topic: str = ""
    code: str = ""
    earlier_code: str = ""

    @property
    def key(self) -> str:
        """Votes name an option by its place, so a reworded or reordered question starts afresh."""
        return hashlib.sha256(self.model_dump_json(include={"text", "options"}).encode()).hexdigest()[:16]


class Ballot(StrictModel, frozen=True):
    key: str
    round: RoundNumber
    option: Option
    confidence: Annotated[int, Field(ge=1, le=5)] | None = None


class Open(StrictModel, frozen=True):
    kind: Literal["open"] = "open"
    question: PollQuestion
    round: RoundNumber
    inherits_votes: bool = False  # Round 1's votes count in round 2 until changed. Format 1 has no such rule.


class Close(StrictModel, frozen=True):
    kind: Literal["close"] = "close"
    key: str


class Hands(StrictModel, frozen=True):
    kind: Literal["hands"] = "hands"
    key: str
    round: RoundNumber
    option: Option
    votes: HandCount
    sure: HandCount = 0


class Reveal(StrictModel, frozen=True):
    kind: Literal["reveal"] = "reveal"
    question: PollQuestion
    happened: Option | None
    misconceptions: dict[int, str] = {}


class Hide(StrictModel, frozen=True):
    """The poll shows this question's code, and no answer."""

    kind: Literal["hide"] = "hide"
    question: PollQuestion


class Reset(StrictModel, frozen=True):
    kind: Literal["reset"] = "reset"
    key: str


class NewClass(StrictModel, frozen=True):
    kind: Literal["new class"] = "new class"


class PhoneAccess(StrictModel, frozen=True):
    """How phones get in: by the short `code` that people type, or the long `ticket` in the QR code."""

    kind: Literal["door"] = "door"
    port: Annotated[int, Field(ge=1, le=65535)]
    code: str
    ticket: str


class Join(StrictModel, frozen=True):
    kind: Literal["join"] = "join"
    device: str


class Vote(StrictModel, frozen=True):
    kind: Literal["vote"] = "vote"
    device: str
    ballot: Ballot


Command = Open | Close | Hands | Reveal | Hide | Reset | NewClass  # the instructor's
Event = Command | PhoneAccess | Join | Vote

COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="kind")])
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
