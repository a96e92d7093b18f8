from loopkit.lessons.errors_and_retries.exercise import make
from loopkit.lessons.errors_and_retries.predictions import dropped_connection, three_attempts
from loopkit.lessons.errors_and_retries.widget import investigate

__all__ = ["dropped_connection", "investigate", "make", "three_attempts"]
