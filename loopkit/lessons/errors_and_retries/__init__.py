from loopkit.lessons.errors_and_retries.exercise import make
from loopkit.lessons.errors_and_retries.predictions import first_prediction, second_prediction
from loopkit.lessons.errors_and_retries.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
