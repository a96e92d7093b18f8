from loopkit.lessons.tool_errors.exercise import make
from loopkit.lessons.tool_errors.predictions import first_prediction, second_prediction
from loopkit.lessons.tool_errors.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
