from loopkit.lessons.tool_choice.exercise import make
from loopkit.lessons.tool_choice.predictions import any_in_a_loop, field_not_in_the_text
from loopkit.lessons.tool_choice.widget import investigate

__all__ = ["any_in_a_loop", "field_not_in_the_text", "investigate", "make"]
