from loopkit.lessons.parallel_calls.exercise import make
from loopkit.lessons.parallel_calls.predictions import results_as_completed, reversed_results
from loopkit.lessons.parallel_calls.widget import investigate

__all__ = ["investigate", "make", "results_as_completed", "reversed_results"]
