from loopkit.lessons.wrong_endings.exercise import make
from loopkit.lessons.wrong_endings.predictions import deciding_by_blocks, nothing_appended
from loopkit.lessons.wrong_endings.staging import silent_after_results
from loopkit.lessons.wrong_endings.widget import investigate

__all__ = ["deciding_by_blocks", "investigate", "make", "nothing_appended", "silent_after_results"]
