import os
from dataclasses import replace

import pytest
from support.workbook import CONCEPTS, LESSONS, cases_of, edited, lesson_of

from loopkit.primm.exercises.checking import load

each_exercise = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def first_failure(exercise, source, seed=0):
    results = exercise.grade(load(source), seed)
    failed = (
        f"{each.check.title}: {each.message} {each.traceback}" for each in results if each.status != "passed"
    )
    return next(failed, None)


def own_checks(exercise):
    """The exercise without the checks that it repeats from the stage before."""
    earlier = exercise.follows.checks if exercise.follows else []
    return replace(exercise, checks=[check for check in exercise.checks if check not in earlier])


def to_run(exercise):
    """The earlier checks take most of the time, so only the weekly run repeats them for every variant."""
    return exercise if os.environ.get("EVERY_CHECK") == "1" else own_checks(exercise)


@each_exercise
def test_the_reference_passes(path):
    make = lesson_of(path).make
    reference = make.solution.read_text(encoding="utf-8")
    assert first_failure(make, reference) is None
    assert first_failure(own_checks(make), reference, seed=1) is None


@each_exercise
def test_a_solution_written_differently_passes(path):
    assert first_failure(to_run(lesson_of(path).make), cases_of(path).ALSO_RIGHT, seed=3) is None


@each_exercise
def test_the_starter_does_not_pass(path):
    make = lesson_of(path).make
    stubs = "".join(f"def {name}(*args, **kwargs): raise NotImplementedError\n" for name in make.needs)
    assert make.grade(load(stubs))[0].status == "not attempted"
    assert first_failure(make, stubs.replace("raise NotImplementedError", "pass"))
    if make.follows:
        previous = CONCEPTS[CONCEPTS.index(path) - 1]
        assert first_failure(own_checks(make), make.follows.solution.read_text(encoding="utf-8"))
        assert first_failure(own_checks(make), cases_of(previous).ALSO_RIGHT)


@each_exercise
def test_each_known_mistake_draws_its_own_message(path):
    make, known = lesson_of(path).make, cases_of(path).WRONG
    reference = make.solution.read_text(encoding="utf-8")
    assert len({wrong.message for wrong in known}) == len(known) >= 2
    for wrong in known:
        source = edited(reference, wrong.edits)
        message = first_failure(to_run(make), source) or first_failure(make, source)
        assert wrong.message in (message or "It passed."), f"{wrong.name}: {message}"
