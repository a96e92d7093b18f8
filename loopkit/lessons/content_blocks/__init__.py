from loopkit.lessons.content_blocks.exercise import make
from loopkit.lessons.content_blocks.predictions import saved_history, web_search_reply
from loopkit.lessons.content_blocks.widget import investigate

__all__ = ["investigate", "make", "saved_history", "web_search_reply"]
