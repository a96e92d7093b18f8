import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loopkit.kit import Attempt, Check, Exercise, Json, Trial, can_overlap, expect, expect_equal
from loopkit.lessons.boundary.staging import REFUND_TOOL

VALID: Json = {"order": "A-104", "amount": 5}


@dataclass
class Desk:
    """A handler and a person who both note what they are asked."""

    answer: object = True
    paid: list[Json] = field(default_factory=list)
    asked: list[tuple[str, Json]] = field(default_factory=list)

    def refund(self, **args: Any) -> Json:
        self.paid.append(args)
        return {"paid": args}

    def approve(self, name: str, args: Json) -> object:
        self.asked.append((name, dict(args)))
        return self.answer


def run_guarded(trial: Trial, handler: Callable[..., Any], args: Json, **options: Any) -> Attempt:
    tool = deepcopy(REFUND_TOOL)
    guarded = trial.call("guard", tool, handler, **options)
    expect(callable(guarded), "`guard` should return a function, which the loop calls with `**args`.")
    expect(tool == REFUND_TOOL, "You changed the caller's `tool`. Make a copy of its schema.")
    try:
        return Attempt(guarded(**args))
    except Exception as error:
        trial.last_error = error
        return Attempt(error=error)


def runs_a_valid_call(trial: Trial) -> None:
    for options in ({}, {"seconds": 3}):
        desk, args = Desk(), {"order": "A-104", "amount": trial.random.randrange(1, 100)}
        value = run_guarded(trial, desk.refund, args, **options).result()
        expect_equal(desk.paid, [args], "Run the handler once, with the call's arguments.")
        expect_equal(value, {"paid": args}, "Return the handler's value, unchanged.")


def stops_an_invalid_call(trial: Trial) -> None:
    invalid: list[tuple[Json, str, str]] = [
        (
            VALID | {"amount": trial.random.randrange(101, 999)},
            "amount",
            "an amount over the schema's maximum",
        ),
        (VALID | {"order": 104}, "order", "a number where the schema has a string"),
        ({"order": "A-104"}, "amount", "no `amount`, which is required"),
        (VALID | {"approved": True}, "approved", "an argument that the schema does not list"),
    ]
    for args, name, fault in invalid:
        desk = Desk()
        for options in ({}, {"approve": desk.approve}):
            error = run_guarded(trial, desk.refund, args, **options).error
            expect(not desk.paid, f"The handler ran for a call with {fault}.")
            expect(not desk.asked, "The person was asked about an invalid call. Validate first.")
            expect(
                error,
                "Raise an exception for an invalid call. If you return a value, the loop reports the call "
                "as a success.",
            )
            expect(
                name in str(error),
                "The exception's message should name the invalid argument.",
                expected=name,
                got=str(error),
            )


def asks_first(trial: Trial) -> None:
    desk = Desk()
    run_guarded(trial, desk.refund, VALID, approve=desk.approve).result()
    expect_equal(desk.asked, [("refund", VALID)], "Call `approve(name, args)` once, with the tool's name.")
    expect_equal(desk.paid, [VALID], "The person said yes, so the handler should run once.")
    for answer in (False, None, "no"):
        desk = Desk(answer)
        error = run_guarded(trial, desk.refund, VALID, approve=desk.approve).error
        expect(not desk.paid, f"`approve` returned `{answer!r}`, and the handler ran. Only `True` is a yes.")
        expect(
            "declined" in str(error).lower(),
            'If the person does not approve, raise an exception whose message has "declined".',
        )


def gives_up_in_time(trial: Trial) -> None:
    if not can_overlap():  # In such a browser, no code can stop waiting for a handler.
        return
    released, finished = threading.Event(), threading.Event()

    def slow(**_: Any) -> None:
        released.wait(2)
        finished.set()

    error = run_guarded(trial, slow, VALID, seconds=0.02).error
    has_waited = finished.is_set()
    released.set()
    expect(
        not has_waited,
        "You waited until the handler had finished. Wait for `seconds` only, and do not use the pool in a "
        "`with`.",
    )
    expect(
        "may" in str(error).lower(),
        'On a timeout, raise an exception that says that the call "may" still take effect.',
    )


def does_not_time_the_person(trial: Trial) -> None:
    def slow_person(name: str, args: Json) -> bool:
        time.sleep(0.3)
        return True

    def handler(**_: Any) -> None:
        time.sleep(0.01)

    error = run_guarded(trial, handler, VALID, approve=slow_person, seconds=0.25).error
    expect(not error, "The person was slow, but the handler was quick. `seconds` is for the handler alone.")


def keeps_the_handlers_error(trial: Trial) -> None:
    own = TimeoutError(f"Bank {trial.random.randrange(99)} did not answer.")

    def failing(**_: Any) -> None:
        raise own

    for options in ({}, {"seconds": 3}):
        error = run_guarded(trial, failing, VALID, **options).error
        expect(
            str(own) in str(error),
            "The handler raised its own `TimeoutError`, and its message was lost. Let the handler's "
            "exception reach the caller.",
        )


def stays_on_the_thread(trial: Trial) -> None:
    thread = run_guarded(trial, lambda **_: threading.get_ident(), VALID).result()
    expect(thread == threading.get_ident(), "With no `seconds`, call the handler directly, with no pool.")


make = Exercise(
    name="boundary",
    needs=["guard"],
    checks=[
        Check("A valid call runs, and its value comes back", runs_a_valid_call),
        Check("An invalid call is stopped", stops_an_invalid_call),
        Check("A call runs only if `approve` returns `True`", asks_first),
        Check("The wait for a slow handler ends in time", gives_up_in_time),
        Check("The time that `approve` takes does not count toward the limit", does_not_time_the_person),
        Check("The handler's own exception reaches the caller", keeps_the_handlers_error),
        Check("With no time limit, the handler runs on the caller's thread", stays_on_the_thread),
    ],
    hints=[
        "Inside `guarded`, the order is: validate, ask, run. Each step raises if the call must not run.",
        '`{**tool["input_schema"], "additionalProperties": False}` is a copy of the schema that rejects any '
        "argument that it does not list.",
        "`wait([future], seconds).done` is empty after a timeout. Otherwise, `future.result()` returns the "
        "handler's value, or raises the handler's exception.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
