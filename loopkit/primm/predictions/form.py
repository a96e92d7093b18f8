"""The controls with which one learner commits to a prediction."""

from collections.abc import Callable

from ipywidgets import HTML, Button, HBox, Label, RadioButtons, VBox, Widget

from loopkit.primm.views.elements import render
from loopkit.progress.answers import Answer, Question


def answer_form(question: Question, on_answer: Callable[[Answer], None]) -> Widget:
    labels = [(label.replace("`", ""), label) for label in question.options]
    options = RadioButtons(options=labels, value=None).add_class("lk-options")
    scale = [("1 a guess", 1), ("2", 2), ("3", 3), ("4", 4), ("5 certain", 5)]
    confidence = RadioButtons(options=scale, value=None, description="Confidence").add_class("lk-confidence")

    def commit() -> str:
        if options.value is None:
            return "Pick an option first."
        if confidence.value is None:
            return "Say how confident you are first."
        on_answer(Answer(options.value, confidence.value))
        return ""

    heading = HTML(render("prediction.html", "heading", question=question)._repr_html_())
    buttons = commit_or_skip(commit, lambda: on_answer(Answer()))
    last_row = HBox([confidence, buttons]).add_class("lk-last-row")
    return VBox([heading, options, last_row]).add_class("lk-form")


def commit_or_skip(commit: Callable[[], str], skip: Callable[[], None]) -> Widget:
    """The last row of a form. `commit` returns what is still missing, if anything."""
    committing, skipping = Button(description="Commit", button_style="primary"), Button(description="Skip")
    missing = Label()
    committing.on_click(lambda _: missing.set_trait("value", commit()))
    skipping.on_click(lambda _: skip())
    return HBox([committing, skipping, missing])
