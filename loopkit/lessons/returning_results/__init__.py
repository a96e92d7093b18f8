from loopkit.lessons.returning_results.exercise import make
from loopkit.lessons.returning_results.predictions import missing_turn, note_beside_result
from loopkit.lessons.returning_results.widget import investigate

__all__ = ["investigate", "make", "missing_turn", "note_beside_result"]
