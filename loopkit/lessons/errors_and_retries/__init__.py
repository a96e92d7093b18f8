from loopkit.lessons.errors_and_retries.exercise import make
from loopkit.lessons.errors_and_retries.predictions import first_notes, second_notes
from loopkit.lessons.errors_and_retries.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
