from loopkit.lessons.whole_response.exercise import make
from loopkit.lessons.whole_response.predictions import first_prediction, second_prediction
from loopkit.lessons.whole_response.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
