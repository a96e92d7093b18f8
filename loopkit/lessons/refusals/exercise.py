from pathlib import Path

from loopkit.kit import Exercise, Trial, as_json, expect, expect_equal, refusal, say
from loopkit.lessons.loop_checks import (
    lookups,
    new_answer,
    new_history,
    new_keys,
    normalised_blocks,
    rounds_of,
    run_loop,
    taught_in,
)
from loopkit.lessons.pause_turn.exercise import LEFT_OPEN, expect_resumed, pause
from loopkit.lessons.pause_turn.exercise import make as previous
from loopkit.lessons.refusals.staging import FALLBACK_MODEL

NOTEBOOK = "14-refusals"
CATEGORIES = ("cyber", "bio", "general_harms")
NO_EXCEPTION = (
    'A refusal is a 200, so no exception comes from the SDK. Read `stop_reason`, and return "refused".'
)
STORED = "A refused reply stays out of `messages`."


def bare_refusal(trial: Trial) -> None:
    run = run_loop(
        trial,
        then=refusal(category=None),
        history=new_history(trial),
        messages_for_errors={"UnknownStop": NO_EXCEPTION},
    )
    count = len(run.exchanges)
    expect(count == 1, f"{count} requests, {count} refusals. With no `fallback_model`, do not ask again.")
    run.returns("refused", NO_EXCEPTION)
    run.leaves_out_the_reply(STORED)


def refusal_in_mid_reply(trial: Trial) -> None:
    had_text = "This refusal had text and a call in it. Only `stop_reason` tells you that it is one."
    category = trial.random.choice(CATEGORIES)
    run = run_loop(
        trial,
        *rounds_of(new_keys(trial, 1)),
        refusal("Here is how to begin.", *lookups(new_keys(trial, 1)), category=category),
        messages_for_errors={"UnknownStop": had_text, "without `tool_result`": STORED},
    )
    expect(len(run.ran) < 2, "You ran a call from a refused reply. Discard all that it holds.")
    outcome = run.returns("refused", had_text)
    expect_equal(outcome.text, "", "What the model wrote before it declined is not an answer.")
    details = run.exchanges[-1].response["stop_details"]
    expect_equal(as_json(outcome.detail), details, "`detail` should be the reply's `stop_details`.")
    run.leaves_out_the_reply(STORED)


def refusal_after_a_pause(trial: Trial) -> None:
    run = run_loop(trial, pause(trial), refusal(), messages_for_errors=LEFT_OPEN)
    expect_resumed(run, 1)
    run.returns("refused", "The resumed turn ended in a refusal.")
    run.leaves_out_the_reply("A refused turn stays out of `messages`, paused parts and all.", since=0)


def fallback_answers(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(
        trial, refusal("I will"), *rounds_of(new_keys(trial, 1)), say(answer), fallback_model=FALLBACK_MODEL
    )
    models = run.sent("model")
    expect(models[0] != FALLBACK_MODEL, "The run begins on the caller's `model`.")
    expect_equal(
        models[1:], [FALLBACK_MODEL] * 2, "After a refusal, move to `fallback_model` and stay there."
    )
    refused, again = (normalised_blocks(exchange.messages) for exchange in run.exchanges[:2])
    expect_equal(again, refused, "The fallback gets the same messages, without the refused reply.")
    run.answers(answer, "The fallback model looked it up and answered.")


def fallback_refuses(trial: Trial) -> None:
    run = run_loop(trial, then=refusal(), fallback_model=FALLBACK_MODEL)
    expect_equal(len(run.exchanges), 2, "The fallback gets one try. Here is the number of requests.")
    run.returns("refused", "Both models declined.")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                'A refusal with no content is "refused"': bare_refusal,
                "Nothing in a refused reply is used": refusal_in_mid_reply,
                "A refusal after a pause leaves no open search": refusal_after_a_pause,
                "The fallback model takes over": fallback_answers,
                "The fallback is tried once": fallback_refuses,
            },
        ),
    ],
    hints=[
        'A refusal is one more branch on `stop_reason`. Like "empty", it returns `messages` without '
        "the reply.",
        'To try the fallback, change `request["model"]` and let the loop go round. Leave `messages` alone.',
        'You have used the fallback when `request["model"] == fallback_model`. Then, or with no fallback, '
        'return `Outcome("refused", "", messages, usage, reply.stop_details)`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
