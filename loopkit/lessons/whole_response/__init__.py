from loopkit.lessons.whole_response.exercise import make
from loopkit.lessons.whole_response.predictions import higher_limit, system_prompt_once
from loopkit.lessons.whole_response.widget import investigate

__all__ = ["higher_limit", "investigate", "make", "system_prompt_once"]
