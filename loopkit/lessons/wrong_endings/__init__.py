from loopkit.lessons.wrong_endings.exercise import make
from loopkit.lessons.wrong_endings.predictions import first_prediction, second_prediction
from loopkit.lessons.wrong_endings.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
