from loopkit.lessons.stop_reason.exercise import make
from loopkit.lessons.stop_reason.predictions import first_notes, second_notes
from loopkit.lessons.stop_reason.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
