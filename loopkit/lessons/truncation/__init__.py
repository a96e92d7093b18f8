from loopkit.lessons.truncation.exercise import make
from loopkit.lessons.truncation.predictions import first_notes, second_notes
from loopkit.lessons.truncation.staging import weather_chat
from loopkit.lessons.truncation.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes", "weather_chat"]
