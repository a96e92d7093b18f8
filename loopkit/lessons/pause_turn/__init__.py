from loopkit.lessons.pause_turn.exercise import make
from loopkit.lessons.pause_turn.predictions import first_notes, second_notes, what_resumes
from loopkit.lessons.pause_turn.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes", "what_resumes"]
