from pathlib import Path
from typing import Any

from loopkit.kit import Exercise, Trial, expect, expect_equal, say
from loopkit.lessons.loop_checks import Run, calls_in, lookups, new_answer, new_keys, run_loop, taught_in
from loopkit.lessons.tool_choice.exercise import CHOICES, expect_release, modes_of
from loopkit.lessons.tool_choice.exercise import make as previous

NOTEBOOK = "11-one-at-a-time"
FLAG = "disable_parallel_tool_use"
MESSAGES_FOR_ERRORS = {
    f"keyword argument '{FLAG}'": "The SDK raised `TypeError`: the flag lives inside `tool_choice`.",
    "without `tool_result`": "An unanswered call is a 400. Do not drop calls: ask the model for fewer.",
}


def run_serially(trial: Trial, **keywords: Any) -> Run:
    """Each reply drafts all the lookups that are left, so only the flag keeps it to one."""
    keys, answer = new_keys(trial, 3), new_answer(trial)
    replies = [say(*lookups(keys[done:])) for done in range(3)]
    run = run_loop(
        trial, *replies, say(answer), serial=True, messages_for_errors=MESSAGES_FOR_ERRORS, **keywords
    )
    for number, exchange in enumerate(run.exchanges, start=1):
        count = len(calls_in(exchange))
        expect(count < 2, f"Reply {number} held {count} calls, because its request did not carry the flag.")
        choice = exchange.request.get("tool_choice") or {}
        expect(choice.get(FLAG), f"Request {number} lacks the flag. It holds for one request only.")
    expect_release(run)
    expect_equal([arguments["key"] for _, arguments in run.ran], keys, "Every lookup should run, once.")
    run.answers(answer, "After three lookups, one in each reply, the model answered.")
    return run


def one_call_in_each_reply(trial: Trial) -> None:
    expect_equal(modes_of(run_serially(trial))[0], "auto", "`serial` alone should force nothing.")


def forced_and_serial(trial: Trial) -> None:
    choice = trial.random.choice(CHOICES)
    passed_in = dict(choice)
    run = run_serially(trial, first_choice=passed_in)
    expect_equal(
        run.sent("tool_choice")[0], {**choice, FLAG: True}, "Request 1 needs the choice and the flag."
    )
    expect_equal(passed_in, choice, "You changed the caller's `first_choice`. Build a new dict.")


def off_by_default(trial: Trial) -> None:
    run = run_loop(trial, say(new_answer(trial)), first_choice={"type": "auto"}, serial=False)
    expect(not (run.sent("tool_choice")[0] or {}).get(FLAG), "With `serial=False`, leave the flag off.")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "With `serial`, each reply holds one call": one_call_in_each_reply,
                "`serial` combines with `first_choice`": forced_and_serial,
                "Without `serial`, the flag is off": off_by_default,
            },
        ),
    ],
    hints=[
        "The flag is a key of the `tool_choice` object, so a serial run needs a `tool_choice` on every "
        "request, even when nothing is forced.",
        'Take two steps on each pass. First pick `first_choice` or `{"type": "auto"}`, as before. Then add '
        "the flag if `serial` is true.",
        '`{**choice, "disable_parallel_tool_use": True}` adds the flag and leaves `choice` as it was.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
