from loopkit.lessons.pause_turn.exercise import make
from loopkit.lessons.pause_turn.predictions import follow_up_to_a_pause, new_list_after_a_pause
from loopkit.lessons.pause_turn.staging import search_left_for_later, three_part_answer
from loopkit.lessons.pause_turn.widget import investigate

__all__ = [
    "follow_up_to_a_pause",
    "investigate",
    "make",
    "new_list_after_a_pause",
    "search_left_for_later",
    "three_part_answer",
]
