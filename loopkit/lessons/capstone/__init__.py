from loopkit.lessons.capstone.exercise import make, score
from loopkit.lessons.capstone.learner_or_reference import working_handlers, working_loop
from loopkit.lessons.capstone.ledger import four_rounds, growth
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.own_tests import try_tests
from loopkit.lessons.capstone.predictions import (
    error_with_a_trace_id,
    handlers_without_notes,
    one_long_result,
    runner_at_max_tokens,
)
from loopkit.lessons.capstone.saving import save
from loopkit.lessons.capstone.selection import compare
from loopkit.lessons.capstone.tools_exercise import tools
from loopkit.lessons.capstone.widget import gauntlet_buttons

__all__ = [
    "NOTES",
    "compare",
    "error_with_a_trace_id",
    "four_rounds",
    "gauntlet_buttons",
    "growth",
    "handlers_without_notes",
    "make",
    "one_long_result",
    "runner_at_max_tokens",
    "save",
    "score",
    "tools",
    "try_tests",
    "working_handlers",
    "working_loop",
]
