from loopkit.lessons.capstone.exercise import make, score
from loopkit.lessons.capstone.learner_or_reference import working_handlers, working_loop
from loopkit.lessons.capstone.ledger import growth
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.predictions import cost_notes, sabotage_notes
from loopkit.lessons.capstone.saving import save
from loopkit.lessons.capstone.selection import compare
from loopkit.lessons.capstone.tools_exercise import tools

__all__ = [
    "NOTES",
    "compare",
    "cost_notes",
    "growth",
    "make",
    "sabotage_notes",
    "save",
    "score",
    "tools",
    "working_handlers",
    "working_loop",
]
