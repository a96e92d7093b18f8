from loopkit.lessons.parallel_calls.exercise import make
from loopkit.lessons.parallel_calls.predictions import first_prediction, second_prediction
from loopkit.lessons.parallel_calls.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
