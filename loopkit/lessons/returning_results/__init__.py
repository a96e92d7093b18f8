from loopkit.lessons.returning_results.exercise import make
from loopkit.lessons.returning_results.predictions import first_notes, second_notes
from loopkit.lessons.returning_results.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
