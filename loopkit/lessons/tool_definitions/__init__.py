from loopkit.lessons.tool_definitions.exercise import make
from loopkit.lessons.tool_definitions.predictions import amount_over_maximum, unused_tool
from loopkit.lessons.tool_definitions.widget import investigate

__all__ = ["amount_over_maximum", "investigate", "make", "unused_tool"]
