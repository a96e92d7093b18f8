"""`predict()`: asks one learner with a form, or a class with the projector."""

from collections.abc import Mapping
from typing import Any

from loopkit.primm.kernel import is_teaching
from loopkit.primm.predictions.notes import Notes, PredictionSpec
from loopkit.primm.predictions.prediction import Prediction


def predict(
    question: str | PredictionSpec, options: Mapping[str, Any] | None = None, notes: Notes | str = ""
) -> Prediction:
    """Ask `question` about the code in the `with` block. A lesson's PredictionSpec holds all three arguments.

    `options` maps each label to what makes it true: the value given to `observe`, a class (of that value,
    or of an exception that escapes the block), or a test of it. `notes` is an explanation, or `Notes`.
    """
    if isinstance(question, PredictionSpec):
        return Prediction(question.question, question.options, question, _ask)
    if (
        not isinstance(options, Mapping)
        or len(options) < 2
        or not all(isinstance(key, str) for key in options)
    ):
        raise ValueError('predict() needs two or more options, as {"label": value that makes it true}.')
    return Prediction(question, options, Notes(notes) if isinstance(notes, str) else notes, _ask)


def _ask(prediction: Prediction) -> None:
    if is_teaching():
        from loopkit.classroom.projector import Projector

        Projector(prediction).show()
    else:
        prediction.ask_learner()
