"""A cell after a Make needs code that works: the learner's once it passes, the reference until then."""

from loopkit.kit import Exercise, Namespace, load, shell


def working_code(exercise: Exercise, what: str) -> Namespace:
    own: Namespace = shell().user_ns
    if all(result.status == "passed" for result in exercise.grade(own)):
        print(f"Using your {what}.")
        return own
    print(f"Using the reference {what}. Run this cell again once your code passes.")
    return load(exercise.solution.read_text(encoding="utf-8"), f"<reference {what}>")
