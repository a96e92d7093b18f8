from loopkit.lessons.parallel_calls.exercise import make
from loopkit.lessons.parallel_calls.predictions import first_notes, second_notes
from loopkit.lessons.parallel_calls.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
