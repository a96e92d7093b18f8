from loopkit.lessons.refusals.exercise import make
from loopkit.lessons.refusals.predictions import first_prediction, second_prediction
from loopkit.lessons.refusals.staging import FALLBACK_MODEL, TICKETS, help_desk
from loopkit.lessons.refusals.widget import investigate

__all__ = [
    "FALLBACK_MODEL",
    "TICKETS",
    "first_prediction",
    "help_desk",
    "investigate",
    "make",
    "second_prediction",
]
