from loopkit.lessons.capstone.exercise import make, score
from loopkit.lessons.capstone.ledger import growth
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.notes import cost_notes, sabotage_notes
from loopkit.lessons.capstone.saving import save
from loopkit.lessons.capstone.selection import compare
from loopkit.lessons.capstone.tools_exercise import tools
from loopkit.lessons.capstone.working import working_handlers, working_loop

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
