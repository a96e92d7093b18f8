"""The controls with which one learner commits to a prediction."""

from collections.abc import Callable

from ipywidgets import HTML, Button, HBox, Label, RadioButtons, VBox, Widget

from loopkit.primm.question import Answer, Question
from loopkit.primm.views import render


def confidence_control() -> Widget:
    scale = [("1 a guess", 1), ("2", 2), ("3", 3), ("4", 4), ("5 certain", 5)]
    return RadioButtons(options=scale, value=None, description="Confidence").add_class("lk-confidence")


def answer_form(question: Question, on_answer: Callable[[Answer], None]) -> Widget:
    labels = [(label.replace("`", ""), label) for label in question.options]
    options = RadioButtons(options=labels, value=None).add_class("lk-options")
    confidence = confidence_control()
    commit, skip = Button(description="Commit", button_style="primary"), Button(description="Skip")
    missing = Label()

    def on_commit(_: Button) -> None:
        if options.value is None:
            missing.value = "Pick an option first."
        elif confidence.value is None:
            missing.value = "Say how confident you are first."
        else:
            on_answer(Answer(options.value, confidence.value))

    commit.on_click(on_commit)
    skip.on_click(lambda _: on_answer(Answer()))
    heading = HTML(render("prediction.html", "heading", question=question)._repr_html_())
    return VBox([heading, options, confidence, HBox([commit, skip, missing])]).add_class("lk-form")
