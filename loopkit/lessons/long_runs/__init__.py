from loopkit.lessons.learner_or_reference import working_code
from loopkit.lessons.long_runs.exercise import make
from loopkit.lessons.long_runs.predictions import keeping_the_newest_questions, shortening_a_result
from loopkit.lessons.long_runs.staging import LOG_TOOL, read_log, report
from loopkit.lessons.long_runs.widget import investigate
from loopkit.lessons.truncation.staging import weather_chat

__all__ = [
    "LOG_TOOL",
    "investigate",
    "keeping_the_newest_questions",
    "make",
    "read_log",
    "report",
    "shortening_a_result",
    "weather_chat",
    "working_code",
]
