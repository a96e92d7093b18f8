"""Which predictions are revealed in this kernel, and which cells wait for that."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from loopkit.primm.kernel import cell_id, shell
from loopkit.progress.answers import Answer, Question


class Listener(NamedTuple):
    cell: str
    run: int
    notify: Callable[[], None]


# By the question's version, so that both outlast a re-run of the prediction's cell.
_answers: dict[str, Answer | None] = {}
_listeners: defaultdict[str, list[Listener]] = defaultdict(list)


def answer_to(question: Question) -> Answer | None:
    return _answers.get(question.version)


def set_answer(question: Question, answer: Answer | None) -> None:
    """None hides the result again."""
    _answers[question.version] = answer
    for listener in _listeners[question.version]:
        listener.notify()


def listen(question: Question, notify: Callable[[], None]) -> None:
    """A new run of a cell replaces the listeners of its earlier runs."""
    new = Listener(cell_id(), shell().execution_count, notify)
    current = [old for old in _listeners[question.version] if old.cell != new.cell or old.run == new.run]
    _listeners[question.version] = [*current, new]
