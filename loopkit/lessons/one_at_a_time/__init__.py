from loopkit.lessons.one_at_a_time.exercise import make
from loopkit.lessons.one_at_a_time.predictions import flag_in_a_loop, flag_in_an_extraction
from loopkit.lessons.one_at_a_time.widget import investigate

__all__ = ["flag_in_a_loop", "flag_in_an_extraction", "investigate", "make"]
