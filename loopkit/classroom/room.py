"""The state of a class, and the rules by which an event changes it.

No event removes a vote, and a command that is sent twice has the effect of one.
"""

from dataclasses import dataclass, field

from loopkit.classroom import events
from loopkit.classroom.events import Ballot, Hands, PollQuestion, Reveal
from loopkit.progress.answers import CONFIDENT

MAX_DEVICES = 2000


class InvalidEvent(ValueError):
    """The event does not fit the room as it now stands, and has changed nothing."""


@dataclass(frozen=True)
class Count:
    votes: int
    sure: int


@dataclass
class Round:
    inherited: "Round | None" = None
    ballots: dict[str, Ballot] = field(default_factory=dict)  # by device
    hands: dict[int, Hands] = field(default_factory=dict)  # by option

    def votes_cast(self) -> int:
        return len(self.ballots) + sum(hands.votes for hands in self.hands.values())

    def counted_ballots(self) -> dict[str, Ballot]:
        return (self.inherited.ballots if self.inherited else {}) | self.ballots

    def count(self, option: int) -> Count:
        """An inherited ballot counts until its phone votes, and inherited hands until any are typed."""
        ballots = self.counted_ballots().values()
        confidences = [ballot.confidence or 0 for ballot in ballots if ballot.option == option]
        votes, sure = len(confidences), sum(confidence >= CONFIDENT for confidence in confidences)
        is_typed = any(each.votes for each in self.hands.values())
        if hands := (self.inherited if self.inherited and not is_typed else self).hands.get(option):
            return Count(votes + hands.votes, sure + min(hands.sure, hands.votes))
        return Count(votes, sure)


@dataclass
class Poll:
    question: PollQuestion
    attempt: int = 1  # rises with each reset
    rounds: tuple[Round, Round] = field(default_factory=lambda: (Round(), Round()))
    last_opened: int = 0
    reveal: Reveal | None = None

    def held_rounds(self) -> tuple[Round, ...]:
        """A round 2 that was taken back counts only if someone voted in it."""
        return self.rounds[: 2 if self.rounds[1].votes_cast() else self.last_opened]

    def tally(self) -> list[list[Count]]:
        """By round, then by option."""
        return [list(map(each.count, range(len(self.question.options)))) for each in self.held_rounds()]


class Room:
    def __init__(self) -> None:
        self.polls: dict[str, Poll] = {}  # those on the boards, by key
        self.classes: list[list[Poll]] = [[]]  # every poll of every class, oldest first
        self.devices: dict[str, int] = {}  # with the revision at which each joined
        self.access: events.PhoneAccess | None = None
        self.showing = ""  # the key of the poll on the phones, which is the only one that can be open
        self.shown_at = 0  # the revision at which it was last opened or revealed
        self.open_round = 0
        self.revision = 0  # rises with each of the instructor's commands

    def open_round_of(self, key: str) -> int:
        return self.open_round if key == self.showing else 0

    def apply(self, event: events.Event) -> None:
        match event:
            case events.Open():
                poll = self._poll_for(event.question)
                _require(not poll.reveal, "The answer is showing. Hide it before you open a vote.")
                if event.inherits_votes and event.round == 2:
                    poll.rounds[1].inherited = poll.rounds[0]
                poll.last_opened = event.round
                self._show(poll, event.round)
            case events.Close():
                self.open_round = 0 if event.key == self.showing else self.open_round
            case events.Hands():
                self._round_for(event).hands[event.option] = event
            case events.Vote():
                _require(event.device in self.devices, "This phone has not joined.")
                self._round_for(event.ballot).ballots[event.device] = event.ballot
            case events.Reveal():
                _require((event.happened or 0) < len(event.question.options), "There is no such option.")
                poll = self._poll_for(event.question)
                if not poll.reveal:  # A corrected answer does not interrupt another vote.
                    self._show(poll, 0)
                poll.reveal = event
            case events.Hide():
                self._poll_for(event.question).reveal = None
            case events.Reset():
                self.polls.pop(event.key, None)
                self.open_round = 0 if event.key == self.showing else self.open_round
            case events.NewClass():
                self.polls, self.devices, self.open_round = {}, {}, 0
                self.classes = [*filter(None, self.classes), []]
            case events.Join():
                _require(len(self.devices) < MAX_DEVICES, "The room is full.")
                self.devices[event.device] = self.revision
            case events.PhoneAccess():
                self.access = event
        self.revision += isinstance(event, events.Command)

    def _poll_for(self, question: PollQuestion) -> Poll:
        key, history = question.key, self.classes[-1]
        if key not in self.polls:
            self.polls[key] = Poll(question, attempt=1 + sum(poll.question.key == key for poll in history))
            history.append(self.polls[key])
        self.polls[key].question = question
        return self.polls[key]

    def _show(self, poll: Poll, open_round: int) -> None:
        self.showing, self.shown_at, self.open_round = poll.question.key, self.revision, open_round

    def _round_for(self, vote: Ballot | Hands) -> Round:
        _require(vote.round == self.open_round_of(vote.key), "That round is closed.")
        poll = self.polls[vote.key]
        _require(vote.option < len(poll.question.options), "There is no such option.")
        return poll.rounds[vote.round - 1]


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise InvalidEvent(otherwise)
