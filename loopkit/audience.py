"""`predict()`: asks one learner with a form, or a class with the projector."""

import sys
from collections.abc import Mapping
from typing import Any

from loopkit.client.settings import PlainError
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
        notes, options, question = question, question.options, question.question
    if not (isinstance(options, Mapping) and len(options) > 1 and all(isinstance(x, str) for x in options)):
        raise ValueError('predict() needs two or more options, as {"label": value that makes it true}.')
    notes = Notes(notes) if isinstance(notes, str) else notes
    if not is_teaching():
        return Prediction(question, options, notes, Prediction.ask_learner)

    from loopkit.classroom import events, projector, source

    if len(options) > events.MAX_OPTIONS:
        raise PlainError(
            f"A class can vote on at most {events.MAX_OPTIONS} options. This has {len(options)}."
        )
    code = source.code_at(sys._getframe(1), " ".join([question, *options]))
    return Prediction(question, options, notes, lambda asked: projector.Projector(asked, *code).show())
