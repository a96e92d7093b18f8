from loopkit.lessons.conversations.exercise import make
from loopkit.lessons.conversations.predictions import first_notes, second_notes
from loopkit.lessons.conversations.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
