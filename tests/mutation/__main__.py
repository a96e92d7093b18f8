"""Runs each reference solution's checks on its mutants. Fails if one survives and is not in equivalent.py.

python tests/mutation                  every solution
python tests/mutation 04 truncation    by a notebook's number, or a lesson's folder
"""

import pkgutil
import sys
from collections import Counter
from importlib import import_module

from equivalent import EQUIVALENT
from mutants import mutants_of

from loopkit import lessons
from loopkit.kit import Exercise
from loopkit.lessons.clinic.patients import PATIENTS
from loopkit.primm.exercises.checking import load, run_check

SEED = 0


def exercises_by_solution():
    found = [patient.exercise for patient in PATIENTS]
    for module in pkgutil.walk_packages(lessons.__path__, f"{lessons.__name__}."):
        found += [each for each in vars(import_module(module.name)).values() if isinstance(each, Exercise)]
    by_solution = {}
    for exercise in sorted(found, key=lambda exercise: exercise.name):
        if not exercise.is_scoreboard:  # It only regroups the checks of the last stage.
            by_solution.setdefault(exercise.solution, {})[exercise.name] = exercise
    return {solution: list(named.values()) for solution, named in by_solution.items()}


def fails(check, code):
    result = run_check(check, code, SEED)
    if result.timed_out:  # A busy machine must not kill a mutant.
        result = run_check(check, code, SEED)
    return result.status != "passed"


def failing_check(checks, code):
    return next((check for check in checks if fails(check, code)), None)


def verdicts(source, checks, killers):
    """`killers` remembers the check that killed each change, since later stages repeat most lines."""
    if failing := failing_check(checks, load(source)):
        sys.exit(f"The solution itself fails: {failing.title}")
    for mutant in mutants_of(source):
        try:
            code = load(mutant.source)
        except Exception:
            continue  # It says nothing about the checks, so it is not counted.
        key = (mutant.line, mutant.change)
        checks.sort(key=lambda check, key=key: check is not killers.get(key))
        if killer := failing_check(checks, code):
            killers[key] = killer
            checks.sort(key=lambda check, killer=killer: check is not killer)
            yield "killed"
        elif any(entry.covers(mutant) for entry in EQUIVALENT):
            yield "equivalent"
        else:
            print(f"  SURVIVED  {mutant.line}\n            {mutant.change}")
            yield "survived"


def summary(name, counts):
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ("killed", "equivalent", "survived"))
    return f"{name}: {counts.total()} mutants, {parts}"


def main(wanted):
    total, killers = Counter(), {}
    for solution, exercises in exercises_by_solution().items():
        if wanted and not {solution.parent.name, exercises[0].name[:2]}.intersection(wanted):
            continue
        checks = {check.run: check for exercise in exercises for check in exercise.checks}
        newest_first = sorted(checks.values(), key=lambda check: check.notebook, reverse=True)
        counts = Counter(verdicts(solution.read_text(encoding="utf-8"), newest_first, killers))
        print(summary(f"{solution.parent.name}/{solution.name}", counts), flush=True)
        total += counts
    if not total:
        sys.exit(f"No notebook number or lesson folder is among {wanted}.")
    print(summary("In all", total))
    sys.exit(bool(total["survived"]))


if __name__ == "__main__":
    main(sys.argv[1:])
