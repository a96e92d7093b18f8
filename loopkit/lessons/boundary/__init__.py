from loopkit.lessons.boundary.exercise import make
from loopkit.lessons.boundary.predictions import an_extra_argument, waiting_for_a_slow_handler
from loopkit.lessons.boundary.staging import REFUND_TOOL, TICKET_TOOL, obeying_model, read_ticket
from loopkit.lessons.boundary.widget import investigate
from loopkit.lessons.learner_or_reference import working_code

__all__ = [
    "REFUND_TOOL",
    "TICKET_TOOL",
    "an_extra_argument",
    "investigate",
    "make",
    "obeying_model",
    "read_ticket",
    "waiting_for_a_slow_handler",
    "working_code",
]
