"""`with predict(...)`: the body runs at once, and its output waits for the learner's answer."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from ipywidgets import Widget

from loopkit.client.log import recording
from loopkit.client.settings import PlainError
from loopkit.primm.kernel import can_overlap, learner_store
from loopkit.primm.predictions import reveals
from loopkit.primm.predictions.form import answer_form
from loopkit.primm.predictions.held_output import HeldOutput
from loopkit.primm.predictions.notes import Notes, Observation, what_happened
from loopkit.primm.views.elements import View, note, render, stack
from loopkit.primm.views.output_area import NOTHING, OutputArea
from loopkit.progress.answers import Answer, Question


class Prediction:
    def __init__(
        self, question: str, options: Mapping[str, Any], notes: Notes, ask: "Callable[[Prediction], None]"
    ) -> None:
        self.question = Question(question, tuple(options))
        self.options, self.notes, self.ask = options, notes, ask
        self.value: Any = None
        self.has_observed = False

    def observe(self, value: Any) -> None:
        """Name the result that decides between the options."""
        self.value, self.has_observed = value, True

    def __repr__(self) -> str:
        return f"<Prediction: {self.question.text}>"

    def __enter__(self) -> "Prediction":
        self.scope = ExitStack()
        self.log = self.scope.enter_context(recording())
        self.hold = HeldOutput()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self.hold.stop(error)
        self.scope.close()
        if error and (isinstance(error, PlainError) or not isinstance(error, Exception)):
            return False
        self.seen = Observation(self.value, error if isinstance(error, Exception) else None, list(self.log))
        self.has_result = bool(self.has_observed or error or self.notes.judge)
        self.is_fair = can_overlap() or not self.notes.needs_overlap
        is_judged = self.has_result and self.is_fair
        self.happened = what_happened(self.options, self.seen, self.notes) if is_judged else None
        if isinstance(error, NameError) and self.happened is None:
            return False  # An earlier cell has not run. That should not cost the learner their first answer.
        self.above = OutputArea()
        self.hold.create_areas()
        self.below = OutputArea()
        self.store = learner_store()
        self.ask(self)
        return True

    def ask_learner(self) -> None:
        if earlier := self._first_answer():
            self._answered(earlier)
        else:
            self.above.show(answer_form(self.question, self._answered))

    def _first_answer(self) -> Answer | None:
        saved = self.store.first_answer(self.question.version) if self.store else None
        return saved or reveals.answer_to(self.question)

    def _answered(self, answer: Answer) -> None:
        answer = self._first_answer() or answer  # Another page may have answered since this form was drawn.
        if self.store:
            is_judged = answer.choice is not None and self.happened is not None
            correct = answer.choice == self.happened if is_judged else None
            self.store.record_answer(self.question, answer, correct, self.notes.topic)
        self.reveal(answer, render("prediction.html", "options", p=self, answer=answer))

    def misconception(self, label: str | None) -> str:
        """Why someone might pick this option, unless it is the one that came true."""
        return self._note_on(label) if label != self.happened else ""

    def _note_on(self, label: str | None) -> str:
        notes = self.notes.misconceptions.items()
        return next((text for value, text in notes if label and value == self.options[label]), "")

    def reveal(self, answer: Answer, heading: View | Widget) -> None:
        """Put `heading` in the form's place, then show the output, the verdict and the `after` blocks."""
        self.above.show(heading)
        self.hold.show()
        is_unusual = self.happened is None or bool(self._note_on(self.happened))
        verdict = render("prediction.html", "verdict", p=self, answer=answer, is_unusual=is_unusual)
        error_message = self.store.error_message if self.store else ""
        self.below.show(stack(verdict, note(error_message, "warn")) if error_message else verdict)
        reveals.set_answer(self.question, answer)

    def hide(self) -> None:
        """Undo `reveal`, all but the heading."""
        self.hold.hide()
        self.below.show(NOTHING)
        reveals.set_answer(self.question, None)
