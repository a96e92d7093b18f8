from loopkit.lessons.pause_turn.exercise import make
from loopkit.lessons.pause_turn.predictions import first_prediction, second_prediction, what_resumes
from loopkit.lessons.pause_turn.widget import investigate

__all__ = ["first_prediction", "investigate", "make", "second_prediction", "what_resumes"]
