from loopkit.lessons.stop_sequences.exercise import make
from loopkit.lessons.stop_sequences.predictions import first_notes, second_notes
from loopkit.lessons.stop_sequences.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
