"""`with after(...)`: output that would give a prediction away waits until it is answered or skipped."""

from collections.abc import Iterator
from contextlib import contextmanager

from loopkit.client.settings import Advice
from loopkit.primm.holding import Hold
from loopkit.primm.prediction import Prediction, answers, on_change
from loopkit.primm.progress import is_teaching
from loopkit.primm.slots import NOTHING, Slot
from loopkit.primm.views import note


@contextmanager
def after(*predictions: Prediction) -> Iterator[None]:
    """Run the block now. While any of these predictions is open, fold its output."""
    versions = {prediction.question.version for prediction in predictions}
    if versions <= answers.keys() and not is_teaching():
        yield
        return

    hold, error = Hold(), None
    hold.start()
    try:
        yield
    except Advice:
        raise
    except Exception as raised:
        error = raised
    finally:
        hold.stop(error)

    which = "prediction" if len(versions) == 1 else "predictions"
    folded = note(f"Folded until you commit to the {which} above, or skip.")
    notice = Slot(folded)
    hold.reserve_room()

    def refresh() -> None:
        if versions <= answers.keys():
            notice.show(NOTHING)
            hold.show()
        else:
            notice.show(folded)
            hold.hide()

    for version in versions:
        on_change.setdefault(version, []).append(refresh)
    refresh()
