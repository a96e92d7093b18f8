"""`choose_two(...)`: a question with two right options, marked only after the learner commits."""

from collections.abc import Callable, Mapping
from typing import Any

from ipywidgets import HTML, Checkbox, VBox, Widget

from loopkit.primm import progress
from loopkit.primm.form import commit_or_skip, confidence_control
from loopkit.primm.prediction import answers
from loopkit.primm.question import Answer, Notes, Question, Seen
from loopkit.primm.slots import Slot
from loopkit.primm.views import note, render, stack

BETWEEN_CHOICES = "\n"  # An answer's two labels are stored as one choice.


def choose_two(
    question: str, options: Mapping[str, Any], notes: Notes, observed: Mapping[Any, Any] | None = None
) -> None:
    """`observed` is what the cell found for each option's value, and `notes.judge` lists the right values.

    With nothing observed it is a question of recall, and says so.
    """
    asked, store = Question(question, tuple(options)), progress.learner_store()
    values = notes.judge(Seen(observed, None, ())) if notes.judge else ()
    right = {label for label, value in options.items() if value in values}
    slot = Slot()

    def reveal(answer: Answer) -> None:
        answers[asked.version] = answer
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
        slot.show(stack(verdict, note(store.trouble, "warn")) if store and store.trouble else verdict)

    if earlier := answers.get(asked.version, store.first_answer(asked.version) if store else None):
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
