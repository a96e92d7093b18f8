from loopkit.lessons.whole_response.exercise import make
from loopkit.lessons.whole_response.predictions import first_notes, second_notes
from loopkit.lessons.whole_response.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
