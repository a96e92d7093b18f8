from loopkit.lessons.tool_choice.exercise import make
from loopkit.lessons.tool_choice.predictions import first_prediction, second_prediction
from loopkit.lessons.tool_choice.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
