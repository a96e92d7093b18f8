from loopkit.lessons.the_loop.exercise import make
from loopkit.lessons.the_loop.predictions import first_prediction, second_prediction
from loopkit.lessons.the_loop.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
