from loopkit.lessons.stop_reason.exercise import make
from loopkit.lessons.stop_reason.predictions import first_prediction, second_prediction
from loopkit.lessons.stop_reason.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
