from loopkit.lessons.learner_or_reference import working_code
from loopkit.lessons.streaming.exercise import make
from loopkit.lessons.streaming.predictions import early_end_in_a_call, overload_in_a_stream
from loopkit.lessons.streaming.staging import REFUND_REPLY, REFUND_TOOL
from loopkit.lessons.streaming.widget import investigate

__all__ = [
    "REFUND_REPLY",
    "REFUND_TOOL",
    "early_end_in_a_call",
    "investigate",
    "make",
    "overload_in_a_stream",
    "working_code",
]
