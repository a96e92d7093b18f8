"""`with after(...)`: output that would give a prediction away waits until it is answered or skipped."""

from collections.abc import Iterator
from contextlib import contextmanager

from loopkit.client.settings import PlainError
from loopkit.primm.kernel import is_teaching
from loopkit.primm.predictions import reveals
from loopkit.primm.predictions.held_output import HeldOutput
from loopkit.primm.predictions.prediction import Prediction
from loopkit.primm.views.elements import note
from loopkit.primm.views.output_area import NOTHING, OutputArea


@contextmanager
def after(*predictions: Prediction) -> Iterator[None]:
    """Run the block now. While any of these predictions is open, hide its output."""
    questions = {prediction.question for prediction in predictions}
    if all(map(reveals.answer_to, questions)) and not is_teaching():
        yield
        return

    hold, error = HeldOutput(), None
    try:
        yield
    except PlainError:
        raise
    except Exception as raised:
        error = raised
    finally:
        hold.stop(error)

    which = "prediction" if len(questions) == 1 else "predictions"
    until = "the reveal above" if is_teaching() else f"you answer or skip the {which} above"
    hidden = note(f"Hidden until {until}.")
    notice = OutputArea(hidden)
    hold.create_areas()

    def refresh() -> None:
        if all(map(reveals.answer_to, questions)):
            notice.show(NOTHING)
            hold.show()
        else:
            notice.show(hidden)
            hold.hide()

    for question in questions:
        reveals.listen(question, refresh)
    refresh()
