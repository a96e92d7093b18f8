from loopkit.lessons.tool_choice.exercise import make
from loopkit.lessons.tool_choice.predictions import first_notes, second_notes
from loopkit.lessons.tool_choice.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
