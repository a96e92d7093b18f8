from loopkit.lessons.truncation.exercise import make
from loopkit.lessons.truncation.predictions import doubling_in_a_full_window, trimming_at_a_question
from loopkit.lessons.truncation.staging import weather_chat
from loopkit.lessons.truncation.widget import investigate

__all__ = ["doubling_in_a_full_window", "investigate", "make", "trimming_at_a_question", "weather_chat"]
