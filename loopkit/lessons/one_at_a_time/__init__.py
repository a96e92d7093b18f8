from loopkit.lessons.one_at_a_time.exercise import make
from loopkit.lessons.one_at_a_time.predictions import first_notes, second_notes
from loopkit.lessons.one_at_a_time.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
