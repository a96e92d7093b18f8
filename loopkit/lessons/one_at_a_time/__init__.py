from loopkit.lessons.one_at_a_time.exercise import make
from loopkit.lessons.one_at_a_time.predictions import first_prediction, second_prediction
from loopkit.lessons.one_at_a_time.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
