from loopkit.lessons.stop_sequences.exercise import make
from loopkit.lessons.stop_sequences.predictions import end_as_a_marker, parsing_half_a_record
from loopkit.lessons.stop_sequences.widget import investigate

__all__ = ["end_as_a_marker", "investigate", "make", "parsing_half_a_record"]
