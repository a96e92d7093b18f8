from loopkit.lessons.stop_reason.exercise import make
from loopkit.lessons.stop_reason.predictions import missing_city, new_stop_reason
from loopkit.lessons.stop_reason.widget import investigate

__all__ = ["investigate", "make", "missing_city", "new_stop_reason"]
