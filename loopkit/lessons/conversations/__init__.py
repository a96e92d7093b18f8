from loopkit.lessons.conversations.exercise import make
from loopkit.lessons.conversations.predictions import first_prediction, second_prediction
from loopkit.lessons.conversations.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
