from pathlib import Path

from loopkit.kit import Exercise, Trial, expect, expect_equal, say
from loopkit.lessons.loop_checks import (
    TOOLS,
    Run,
    new_answer,
    new_history,
    new_keys,
    rounds_of,
    run_loop,
    taught_in,
)
from loopkit.lessons.wrong_endings.exercise import make as previous

NOTEBOOK = "10-tool-choice"
CHOICES = ({"type": "tool", "name": "look_up"}, {"type": "any"})
NOT_AN_OBJECT = {
    "tool_choice:": "`tool_choice` is an object with a `type`, never a string or `None`. To force nothing, "
    "leave the key out."
}


def modes_of(run: Run) -> list[str]:
    return [choice["type"] if choice else "auto" for choice in run.sent("tool_choice")]


def expect_release(run: Run) -> None:
    later = modes_of(run)[1:]
    expect(
        not {"any", "tool"}.intersection(later),
        "A call was still forced after request 1, so the model was never allowed to answer.",
    )
    expect("none" not in later, "With `none`, the model cannot make a second call. Use `auto`.")


def forced_then_free(trial: Trial) -> None:
    for turns, choice in enumerate(CHOICES):
        answer, replies = new_answer(trial), rounds_of(new_keys(trial, 2))
        run = run_loop(
            trial,
            *replies,
            say(answer),
            first_choice=dict(choice),
            history=new_history(trial, turns),
            messages_for_errors=NOT_AN_OBJECT,
        )
        first = run.sent("tool_choice")[0] or {}
        carries = first.items() >= choice.items()
        expect(carries, "Request 1 should carry `first_choice`.", expected=choice, got=first or None)
        expect_release(run)
        expect(all(tools == TOOLS for tools in run.sent("tools")), "Every request still needs the tools.")
        run.answers(answer, "After the forced call, the model made one more call and answered.")


def free_by_default(trial: Trial) -> None:
    run = run_loop(trial, say(new_answer(trial)), first_choice=None, messages_for_errors=NOT_AN_OBJECT)
    expect_equal(modes_of(run)[0], "auto", "With no `first_choice`, request 1 should force nothing.")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "Request 1 carries `first_choice`, and later requests force nothing": forced_then_free,
                "Without `first_choice`, nothing is forced": free_by_default,
            },
        ),
    ],
    hints=[
        "Put `first_choice=None` in the signature, before `**request`. Otherwise it is passed to the SDK.",
        "Decide on each pass of the loop. No reply has been stored yet while "
        "`len(messages) == len(history) + 1`.",
        'In that case, and if there is a `first_choice`, set `choice = {"tool_choice": first_choice}`. '
        "Otherwise set `choice = {}`. Then send `**(request | choice)`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
