from loopkit.lessons.tool_definitions.exercise import make
from loopkit.lessons.tool_definitions.predictions import first_notes, second_notes
from loopkit.lessons.tool_definitions.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
