"""`choose_two(...)`: a question with two right options, marked only after the learner commits."""

from collections.abc import Callable, Mapping
from typing import Any

from ipywidgets import HTML, Checkbox, VBox, Widget

from loopkit.primm.kernel import learner_store
from loopkit.primm.predictions import reveals
from loopkit.primm.predictions.form import commit_or_skip, confidence_control
from loopkit.primm.predictions.notes import Notes, Observation
from loopkit.primm.views.elements import note, render, stack
from loopkit.primm.views.output_area import OutputArea
from loopkit.progress.answers import Answer, Question

BETWEEN_CHOICES = "\n"  # An answer's two labels are stored as one choice.


def choose_two(
    question: str, options: Mapping[str, Any], notes: Notes, observed: Mapping[Any, Any] | None = None
) -> None:
    """`observed` is what the cell found for each option's value, and `notes.judge` lists the right values.

    With nothing observed it is a question of recall, and says so.
    """
    asked, store = Question(question, tuple(options)), learner_store()
    values = notes.judge(Observation(observed, None, ())) if notes.judge else ()
    right = {label for label, value in options.items() if value in values}
    slot = OutputArea()

    def reveal(answer: Answer) -> None:
        reveals.set_answer(asked, answer)
        chosen = set(answer.choice.split(BETWEEN_CHOICES)) if answer.choice else set()
        correct = chosen == right if chosen and len(right) == 2 else None
        verdict = render(
            "quiz.html",
            "verdict",
            question=asked,
            options=options,
            notes=notes,
            observed=observed,
            right=right,
            chosen=chosen,
            confidence=answer.confidence,
            correct=correct,
        )
        if store:
            store.record_answer(asked, answer, correct, notes.topic)
        slot.show(
            stack(verdict, note(store.error_message, "warn")) if store and store.error_message else verdict
        )

    if earlier := reveals.answer_to(asked) or (store.first_answer(asked.version) if store else None):
        reveal(earlier)
    else:
        slot.show(_form(asked, reveal))


def _form(question: Question, on_answer: Callable[[Answer], None]) -> Widget:
    boxes = {
        label: Checkbox(description=label.replace("`", ""), indent=False, layout={"width": "auto"})
        for label in question.options
    }
    confidence = confidence_control()

    def commit() -> str:
        chosen = [label for label, box in boxes.items() if box.value]
        if len(chosen) != 2 or confidence.value is None:
            return "Tick two options and say how confident you are."
        on_answer(Answer(BETWEEN_CHOICES.join(chosen), confidence.value))
        return ""

    heading = HTML(render("quiz.html", "heading", question=question)._repr_html_())
    buttons = commit_or_skip(commit, lambda: on_answer(Answer()))
    return VBox([heading, *boxes.values(), confidence, buttons]).add_class("lk-form")
