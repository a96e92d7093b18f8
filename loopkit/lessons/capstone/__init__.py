from loopkit.lessons.capstone.exercise import make, score
from loopkit.lessons.capstone.learner_or_reference import working_handlers, working_loop
from loopkit.lessons.capstone.ledger import growth
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.predictions import (
    cap_of_one,
    cut_off,
    four_rounds,
    lost_turn,
    missing_result,
    text_after_results,
)
from loopkit.lessons.capstone.saving import save
from loopkit.lessons.capstone.selection import compare
from loopkit.lessons.capstone.tools_exercise import tools

__all__ = [
    "NOTES",
    "cap_of_one",
    "compare",
    "cut_off",
    "four_rounds",
    "growth",
    "lost_turn",
    "make",
    "missing_result",
    "save",
    "score",
    "text_after_results",
    "tools",
    "working_handlers",
    "working_loop",
]
