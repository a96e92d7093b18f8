from loopkit.lessons.the_loop.exercise import make
from loopkit.lessons.the_loop.predictions import first_notes, second_notes
from loopkit.lessons.the_loop.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
