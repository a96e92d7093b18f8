import threading
from pathlib import Path
from typing import Any

from loopkit.kit import Exercise, Json, Scenario, Trial, blocks_of, expect, expect_equal, say
from loopkit.lessons.loop_checks import Run, lookups, new_answer, new_keys, run_loop, taught_in
from loopkit.lessons.tool_choice.exercise import CHOICES, expect_release, modes_of
from loopkit.lessons.tool_choice.exercise import make as previous

NOTEBOOK = "11-one-at-a-time"
MESSAGES_FOR_ERRORS = {
    "argument 'disable_parallel_tool_use'": "The SDK raised `TypeError`: that flag belongs in `tool_choice`.",
    "multiple values for keyword argument 'tool_choice'": "The caller passed `tool_choice` too, and Python "
    "refuses a keyword that is given twice. Merge the two dicts, as `**(request | choice)` does.",
    "without `tool_result`": "Every call needs its result. Run them all, one after another.",
}


def run_serially(trial: Trial, **keywords: Any) -> Run:
    """The model asks for all the lookups that are left, so a loop that limits it to one also finishes."""
    keys, answer, threads = new_keys(trial, 3), new_answer(trial), set()

    def remaining_lookups(request: Json) -> Json:
        done = sum(len(blocks_of(message, "tool_result")) for message in request["messages"])
        return (say(*lookups(keys[done:])) if keys[done:] else say(answer)).respond(request)

    def look_up(key: str) -> str:
        threads.add(threading.get_ident())
        return f"Found {key}."

    run = run_loop(
        trial,
        then=Scenario("say", remaining_lookups),
        look_up=look_up,
        serial=True,
        messages_for_errors=MESSAGES_FOR_ERRORS,
        **keywords,
    )
    expect(
        threads <= {threading.get_ident()},
        "With `serial=True`, a handler ran on another thread. Run the handlers directly, one after another, "
        "with no pool.",
    )
    expect_equal(
        [arguments["key"] for _, arguments in run.ran],
        keys,
        "With `serial=True`, every call runs once, in the order of the calls.",
    )
    expect_release(run)
    run.answers(answer, "After three lookups, the model answered.")
    return run


def batch_in_order(trial: Trial) -> None:
    expect_equal(modes_of(run_serially(trial))[0], "auto", "`serial` alone should force nothing.")


def forced_and_serial(trial: Trial) -> None:
    choice = trial.random.choice(CHOICES)
    for request in ({}, {"tool_choice": {"type": "auto"}}):
        sent = run_serially(trial, first_choice=dict(choice), **request).sent("tool_choice")[0] or {}
        expect(
            sent.items() >= choice.items(),
            "With `serial=True`, request 1 should still carry `first_choice`, in place of any `tool_choice`.",
            expected=choice,
            got=sent or None,
        )


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "With `serial`, a batch runs in order on the caller's thread": batch_in_order,
                "`first_choice` is sent with `serial`, and replaces `tool_choice`": forced_and_serial,
            },
        ),
    ],
    hints=[
        "Put `serial=False` in the signature of `run_agent`, before `**request`. The requests do not change.",
        "Give `run_calls` a third parameter, `serial=False`, and pass it from `run_agent`.",
        "`run_calls` already runs a single call directly. Do the same for a whole batch: "
        "`if serial or len(calls) == 1: return [answer(call) for call in calls]`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
