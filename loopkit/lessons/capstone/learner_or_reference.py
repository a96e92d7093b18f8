"""The later cells need tools and a loop that work: the learner's once they pass, the reference until then."""

from collections.abc import Callable
from functools import partial
from typing import Any

from loopkit.kit import Exercise, Namespace, load, shell
from loopkit.lessons.capstone.exercise import make
from loopkit.lessons.capstone.library import NOTES
from loopkit.lessons.capstone.tools_exercise import tools


def working_handlers() -> dict[str, Callable[..., Any]]:
    """The two tools, each with the ten notes as its first argument."""
    code = _working(tools, "tools")
    return {name: partial(code[name], NOTES) for name in tools.needs}


def working_loop() -> Any:
    return _working(make, "loop")["run_agent"]


def _working(exercise: Exercise, what: str) -> Namespace:
    own: Namespace = shell().user_ns
    if all(result.status == "passed" for result in exercise.grade(own)):
        print(f"Using your {what}.")
        return own
    print(f"Using the reference {what}. Run this cell again once your code passes.")
    return load(exercise.solution.read_text(encoding="utf-8"), f"<reference {what}>")
