"""The state of a class, and the rules by which an event changes it."""

from dataclasses import dataclass, field

from loopkit.classroom import events
from loopkit.classroom.events import Asked, Ballot, Hands, Reveal
from loopkit.progress.answers import CONFIDENT

MAX_DEVICES = 2000


class Refused(ValueError):
    """The event does not fit the room as it now stands, and has changed nothing."""


@dataclass(frozen=True)
class Count:
    votes: int
    sure: int


@dataclass
class Round:
    ballots: dict[str, Ballot] = field(default_factory=dict)  # by device
    hands: dict[int, Hands] = field(default_factory=dict)  # by option

    def count(self, option: int) -> Count:
        confidences = [ballot.confidence or 0 for ballot in self.ballots.values() if ballot.option == option]
        votes, sure = len(confidences), sum(confidence >= CONFIDENT for confidence in confidences)
        hands = self.hands.get(option)
        return (
            Count(votes + hands.votes, sure + min(hands.sure, hands.votes)) if hands else Count(votes, sure)
        )


@dataclass
class Poll:
    question: Asked
    rounds: list[Round] = field(default_factory=list)
    reveal: Reveal | None = None

    def spread(self) -> list[list[Count]]:
        """By round, then by option."""
        return [[each.count(option) for option in range(len(self.question.options))] for each in self.rounds]


class Room:
    def __init__(self) -> None:
        self.polls: dict[str, Poll] = {}
        self.classes = [self.polls]  # oldest first
        self.devices: set[str] = set()
        self.door: events.Door | None = None
        self.showing = ""  # the key of the poll on the phones, which is the only one that can be open
        self.is_open = False
        self.revision = 0  # rises with each of the instructor's commands

    def is_voting(self, key: str) -> bool:
        return self.is_open and key == self.showing

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Open():
                self._open(event)
            case events.Close():
                self.is_open &= event.key != self.showing
            case events.Hands():
                self._round_for(event).hands[event.option] = event
            case events.Vote():
                _require(event.device in self.devices, "This phone has not joined.")
                self._round_for(event.ballot).ballots[event.device] = event.ballot
            case events.Reveal():
                self._reveal(event)
            case events.Reset():
                self.polls.pop(event.key, None)
                self.is_open &= event.key != self.showing
            case events.NewClass():
                self.polls, self.devices, self.is_open = {}, set(), False
                self.classes = [*filter(None, self.classes), self.polls]
            case events.Join():
                _require(len(self.devices) < MAX_DEVICES, "The room is full.")
                self.devices.add(event.device)
            case events.Door():
                self.door = event
        self.revision += isinstance(event, events.Command)

    def _open(self, event: events.Open) -> None:
        """Start the next round, or reopen the latest with its votes."""
        key = event.question.key
        poll = self.polls.get(key, Poll(event.question))
        _require(not poll.reveal, "The answer is out. Reset this prediction to vote on it again.")
        _require(event.round - len(poll.rounds) in (0, 1), "This prediction has moved on since it was drawn.")
        if event.round > len(poll.rounds):
            poll.rounds.append(Round())
        self.polls[key], self.showing, self.is_open = poll, key, True

    def _reveal(self, event: Reveal) -> None:
        """The first reveal stands. It can still gain an answer, if no option fitted at the time."""
        _require((event.happened or 0) < len(event.question.options), "There is no such option.")
        poll = self.polls.setdefault(event.question.key, Poll(event.question))
        if not poll.reveal:
            self.showing, self.is_open = event.question.key, False
        if not poll.reveal or poll.reveal.happened is None:
            poll.reveal = event

    def _round_for(self, vote: Ballot | Hands) -> Round:
        poll = self.polls.get(vote.key)
        if not (poll and self.is_voting(vote.key) and vote.round == len(poll.rounds)):
            raise Refused("That round is closed.")
        _require(vote.option < len(poll.question.options), "There is no such option.")
        return poll.rounds[-1]


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)
