from loopkit.lessons.truncation.exercise import make
from loopkit.lessons.truncation.predictions import first_prediction, second_prediction
from loopkit.lessons.truncation.staging import weather_chat
from loopkit.lessons.truncation.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction", "weather_chat"]
