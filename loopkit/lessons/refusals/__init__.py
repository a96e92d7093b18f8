from loopkit.lessons.refusals.exercise import make
from loopkit.lessons.refusals.predictions import question_after_a_refusal, record_of_a_refusal
from loopkit.lessons.refusals.staging import FALLBACK_MODEL, TICKETS, help_desk
from loopkit.lessons.refusals.widget import investigate

__all__ = [
    "FALLBACK_MODEL",
    "TICKETS",
    "help_desk",
    "investigate",
    "make",
    "question_after_a_refusal",
    "record_of_a_refusal",
]
