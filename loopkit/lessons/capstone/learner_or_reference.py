"""The later cells need tools and a loop that work: the learner's once they pass, the reference until then."""

from collections.abc import Callable
from functools import partial
from typing import Any

from loopkit.lessons.capstone.exercise import make
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.tools_exercise import tools
from loopkit.lessons.learner_or_reference import working_code


def working_handlers() -> dict[str, Callable[..., Any]]:
    """The two tools, each with the ten notes as its first argument."""
    code = working_code(tools, "tools")
    return {name: partial(code[name], NOTES) for name in tools.needs}


def working_loop() -> Any:
    return working_code(make, "loop")["run_agent"]
