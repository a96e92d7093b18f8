from loopkit.lessons.content_blocks.exercise import make
from loopkit.lessons.content_blocks.predictions import first_prediction, second_prediction
from loopkit.lessons.content_blocks.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction"]
