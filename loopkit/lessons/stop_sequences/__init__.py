from loopkit.lessons.stop_sequences.exercise import make
from loopkit.lessons.stop_sequences.predictions import first_prediction, second_prediction
from loopkit.lessons.stop_sequences.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
