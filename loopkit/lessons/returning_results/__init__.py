from loopkit.lessons.returning_results.exercise import make
from loopkit.lessons.returning_results.predictions import first_prediction, second_prediction
from loopkit.lessons.returning_results.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
