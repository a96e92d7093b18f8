from loopkit.lessons.tool_errors.exercise import make
from loopkit.lessons.tool_errors.predictions import pair_as_content, timeout_as_error
from loopkit.lessons.tool_errors.widget import investigate

__all__ = ["investigate", "make", "pair_as_content", "timeout_as_error"]
