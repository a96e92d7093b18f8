from pathlib import Path

from loopkit.kit import Check, Exercise, Trial, expect, expect_equal
from loopkit.lessons.stop_reason.endings import ACTIONS

BASIC = ("end_turn", "tool_use")


def check_steps(trial: Trial, reasons: list[str]) -> None:
    trial.random.shuffle(reasons)
    for reason in reasons:
        attempt, right = trial.attempt("next_step", reason), ACTIONS[reason]
        expect(not attempt.error, f"`{reason}` is in the table, but your code raised. {right.why}")
        expect_equal(attempt.value, right.step, f"Wrong step for `{reason}`. {right.why}")


def check_raises(trial: Trial, value: str | None, if_it_returns: str) -> None:
    attempt = trial.attempt("next_step", value)
    expect(not isinstance(attempt.value, Exception), "You returned the exception. `raise` it instead.")
    expect(attempt.error, if_it_returns, expected=ValueError(value), got=attempt.value)
    expect(
        str(value) in str(attempt.error),
        f"Your code raised, but its message does not name `{value}`. The log should show the value.",
    )


def basic_reasons(trial: Trial) -> None:
    check_steps(trial, list(BASIC))


def other_reasons(trial: Trial) -> None:
    check_steps(trial, [reason for reason in ACTIONS if reason not in BASIC])


def new_reason(trial: Trial) -> None:
    # Each looks like a known value, to catch a match on part of the name.
    for pattern in ("quota_{}_exceeded", "tool_{}_lost", "review_{}_turn", "max_{}_steps", "{}_failed"):
        value = pattern.format(trial.random.randrange(100, 999))
        returned = trial.attempt("next_step", value).value
        check_raises(
            trial, value, f"Your code returned `{returned!r}` for the unknown `{value}`. Raise instead."
        )


def no_reason(trial: Trial) -> None:
    check_raises(trial, None, "`None` means that the reply has not ended yet, so raise for it too.")


make = Exercise(
    name="04-stop-reason",
    needs=["next_step"],
    checks=[
        Check("`end_turn` and `tool_use`", basic_reasons),
        Check("Every other reason in the table", other_reasons),
        Check("A new value raises", new_reason),
        Check("`None` raises", no_reason),
    ],
    hints=[
        "A dict from stop reason to step is easier to check against the table than many `if`s.",
        'Two reasons share `"incomplete"`, and two share `"discard"`. Every other step has one.',
        "`.get(stop_reason, default)` would hide an unknown value. Test with `in`, then raise.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
