from loopkit.lessons.content_blocks.exercise import make
from loopkit.lessons.content_blocks.predictions import first_notes, second_notes
from loopkit.lessons.content_blocks.widget import investigate

__all__ = ["first_notes", "investigate", "make", "second_notes"]
