"""The events of a class. Requests and the lines of the class file are read by the same models."""

import hashlib
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

MAX_HANDS = 9999

RoundNumber = Annotated[int, Field(ge=1, le=2)]
Option = Annotated[int, Field(ge=0)]  # its place in the question
HandCount = Annotated[int, Field(ge=0, le=MAX_HANDS)]


class Data(BaseModel, frozen=True, strict=True, extra="forbid"):
    pass


class Asked(Data, frozen=True):
    text: str
    options: Annotated[tuple[str, ...], Field(min_length=2, max_length=26)]
    topic: str = ""

    @property
    def key(self) -> str:
        """Votes name an option by its place, so a reworded or reordered question starts afresh."""
        return hashlib.sha256(self.model_dump_json(exclude={"topic"}).encode()).hexdigest()[:16]


class Ballot(Data, frozen=True):
    key: str
    round: RoundNumber
    option: Option
    confidence: Annotated[int, Field(ge=1, le=5)] | None = None


class Open(Data, frozen=True):
    kind: Literal["open"] = "open"
    question: Asked
    round: RoundNumber


class Close(Data, frozen=True):
    kind: Literal["close"] = "close"
    key: str


class Hands(Data, frozen=True):
    kind: Literal["hands"] = "hands"
    key: str
    round: RoundNumber
    option: Option
    votes: HandCount
    sure: HandCount = 0


class Reveal(Data, frozen=True):
    kind: Literal["reveal"] = "reveal"
    question: Asked
    happened: Option | None
    misconceptions: dict[int, str] = {}


class Reset(Data, frozen=True):
    kind: Literal["reset"] = "reset"
    key: str


class NewClass(Data, frozen=True):
    kind: Literal["new class"] = "new class"


class Door(Data, frozen=True):
    """How phones get in: by the short `code` that people type, or the long `ticket` in the QR code."""

    kind: Literal["door"] = "door"
    port: Annotated[int, Field(ge=1, le=65535)]
    code: str
    ticket: str


class Join(Data, frozen=True):
    kind: Literal["join"] = "join"
    device: str


class Vote(Data, frozen=True):
    kind: Literal["vote"] = "vote"
    device: str
    ballot: Ballot


Command = Open | Close | Hands | Reveal | Reset | NewClass  # the instructor's
Event = Command | Door | Join | Vote

COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="kind")])
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
