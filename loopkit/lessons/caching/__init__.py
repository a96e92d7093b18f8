from loopkit.lessons.caching.exercise import make
from loopkit.lessons.caching.handbook import HANDBOOK
from loopkit.lessons.caching.predictions import time_in_the_system_prompt, two_small_changes
from loopkit.lessons.caching.widget import investigate
from loopkit.lessons.learner_or_reference import working_code

__all__ = [
    "HANDBOOK",
    "investigate",
    "make",
    "time_in_the_system_prompt",
    "two_small_changes",
    "working_code",
]
