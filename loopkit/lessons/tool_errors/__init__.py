from loopkit.lessons.tool_errors.exercise import make
from loopkit.lessons.tool_errors.predictions import first_notes, second_notes
from loopkit.lessons.tool_errors.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
