import pytest
from support.workbook import CONCEPTS, cases_of, edited, lesson_of

from loopkit.primm.exercises.checking import load

each_exercise = pytest.mark.parametrize("path", CONCEPTS, ids=lambda path: path.stem)


def failures(exercise, source, seed=0):
    results = exercise.grade(load(source), seed)
    return [
        f"{result.check.title}: {result.message} {result.traceback}"
        for result in results
        if result.status != "passed"
    ]


@each_exercise
@pytest.mark.parametrize("seed", range(3))
def test_the_reference_passes(path, seed):
    make = lesson_of(path).make
    assert failures(make, make.solution.read_text(encoding="utf-8"), seed) == []


@each_exercise
def test_a_solution_written_differently_passes(path):
    assert failures(lesson_of(path).make, cases_of(path).ALSO_RIGHT) == []


@each_exercise
def test_the_starter_does_not_pass(path):
    make = lesson_of(path).make
    stubs = "".join(f"def {name}(*args, **kwargs): raise NotImplementedError\n" for name in make.needs)
    assert make.grade(load(stubs))[0].status == "not attempted"
    assert failures(make, stubs.replace("raise NotImplementedError", "pass"))
    if make.follows:
        assert failures(make, make.follows.solution.read_text(encoding="utf-8"))


@each_exercise
def test_each_known_mistake_draws_its_own_message(path):
    make, known = lesson_of(path).make, cases_of(path).WRONG
    reference = make.solution.read_text(encoding="utf-8")
    assert len({wrong.message for wrong in known}) == len(known) >= 2
    for wrong in known:
        results = make.grade(load(edited(reference, wrong.edits)), seed=0)
        message = next((result.message for result in results if result.status == "failed"), "It passed.")
        assert wrong.message in message, f"{wrong.name}: {message}"
