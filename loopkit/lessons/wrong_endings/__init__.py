from loopkit.lessons.wrong_endings.exercise import make
from loopkit.lessons.wrong_endings.predictions import first_notes, second_notes
from loopkit.lessons.wrong_endings.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
