from loopkit.lessons.tool_definitions.exercise import make
from loopkit.lessons.tool_definitions.predictions import first_prediction, second_prediction
from loopkit.lessons.tool_definitions.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
