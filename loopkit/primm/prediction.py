"""`with predict(...)`: the body runs at once, and its output waits for the learner's answer."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from types import TracebackType
from typing import Any

from ipywidgets import Widget

from loopkit.client.log import recording
from loopkit.client.settings import Advice
from loopkit.primm import progress
from loopkit.primm.form import answer_form
from loopkit.primm.holding import Hold
from loopkit.primm.question import Answer, Notes, Question, Seen, what_happened
from loopkit.primm.slots import NOTHING, Slot
from loopkit.primm.views import View, note, render, stack

# Both are kept by the question's version, so that they outlast a re-run of the prediction's cell.
answers: dict[str, Answer] = {}
on_change: dict[str, list[Callable[[], None]]] = {}


class Prediction:
    def __init__(self, question: str, options: Mapping[str, Any], notes: Notes) -> None:
        self.question = Question(question, tuple(options))
        self.options, self.notes = options, notes
        self.value: Any = None

    def observe(self, value: Any) -> None:
        """Name the result that decides between the options."""
        self.value = value

    def __repr__(self) -> str:
        return f"<Prediction: {self.question.text}>"

    def __enter__(self) -> "Prediction":
        self.hold = Hold()
        self.scope = ExitStack()
        self.log = self.scope.enter_context(recording())
        self.hold.start()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        self.hold.stop(error)
        self.scope.close()
        if error and (isinstance(error, Advice) or not isinstance(error, Exception)):
            return False
        self.seen = Seen(self.value, error if isinstance(error, Exception) else None, list(self.log))
        self.happened = what_happened(self.options, self.seen, self.notes)
        if isinstance(error, NameError) and self.happened is None:
            return False  # An earlier cell has not run. That should not cost the learner their first answer.
        self.above = Slot()
        self.hold.reserve_room()
        self.below = Slot()
        self._ask()
        return True

    def _ask(self) -> None:
        self.store = progress.learner_store()
        if progress.is_teaching():
            from loopkit.classroom.projector import Projector

            Projector(self).show()
            return
        version = self.question.version
        saved = self.store.first_answer(version) if self.store else None
        if earlier := answers.get(version, saved):
            self._answered(earlier)
        else:
            self.above.show(answer_form(self.question, self._answered))

    def _answered(self, answer: Answer) -> None:
        if self.store:
            is_judged = answer.choice is not None and self.happened is not None
            correct = answer.choice == self.happened if is_judged else None
            self.store.record_answer(self.question, answer, correct, self.notes.topic)
        self.reveal(answer, render("prediction.html", "options", p=self, answer=answer))

    def misconception(self, label: str | None) -> str:
        """Why someone might pick this option, unless it is the one that came true."""
        is_wrong = label is not None and label != self.happened
        return self._note_on(label) if is_wrong else ""

    def _note_on(self, label: str | None) -> str:
        notes = self.notes.misconceptions.items()
        return next((text for value, text in notes if label and value == self.options[label]), "")

    def reveal(self, answer: Answer, heading: View | Widget) -> None:
        """Put `heading` in the form's place, then show the output, the verdict and all that was folded."""
        self.above.show(heading)
        self.hold.show()
        is_unusual = self.happened is None or bool(self._note_on(self.happened))
        verdict = render("prediction.html", "verdict", p=self, answer=answer, is_unusual=is_unusual)
        trouble = self.store.trouble if self.store else ""
        self.below.show(stack(verdict, note(trouble, "warn")) if trouble else verdict)
        answers[self.question.version] = answer
        self._announce()

    def fold(self) -> None:
        """Undo `reveal`, all but the heading."""
        self.hold.hide()
        self.below.show(NOTHING)
        answers.pop(self.question.version, None)
        self._announce()

    def _announce(self) -> None:
        for listener in on_change.get(self.question.version, []):
            listener()


def predict(question: str, options: Mapping[str, Any], notes: Notes | str = "") -> Prediction:
    """Ask `question` about the code in the `with` block.

    `options` maps each label to what makes it true: the value given to `observe`, a class (of that value,
    or of an exception that escapes the block), or a test of it. `notes` is an explanation, or `Notes`.
    """
    if (
        not isinstance(options, Mapping)
        or len(options) < 2
        or not all(isinstance(key, str) for key in options)
    ):
        raise ValueError('predict() needs two or more options, as {"label": value that makes it true}.')
    return Prediction(question, options, Notes(notes) if isinstance(notes, str) else notes)
