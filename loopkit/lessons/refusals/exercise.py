from pathlib import Path

from loopkit.kit import Exercise, Trial, as_json, blocks_of, expect, expect_equal, refusal, say
from loopkit.lessons.loop_checks import (
    expect_counted,
    lookups,
    new_answer,
    new_history,
    new_keys,
    normalised_blocks,
    rounds_of,
    run_loop,
    taught_in,
)
from loopkit.lessons.pause_turn.exercise import LEFT_OPEN, expect_no_open_search, expect_pause_kept, pause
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
    expect(all(map(blocks_of, run.stored)), STORED)


def refused_question_is_dropped(trial: Trial) -> None:
    for history, replies in ((new_history(trial), []), ([], [pause(trial)])):
        run = run_loop(
            trial, *replies, then=refusal(), history=as_json(history), messages_for_errors=LEFT_OPEN
        )
        run.returns("refused", NO_EXCEPTION)
        expect_equal(
            normalised_blocks(run.stored),
            normalised_blocks(history),
            "No tool ran, so `messages` should be just `history`. If the refused question stays, the next "
            "request is refused too.",
        )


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
    expect_equal(outcome.text, "", "What the model wrote before it refused is not an answer.")
    details = run.exchanges[-1].response["stop_details"]
    expect_equal(as_json(outcome.detail), details, "`detail` should be the reply's `stop_details`.")
    run.leaves_out_the_reply(STORED)


def refusal_after_a_search(trial: Trial) -> None:
    expect_no_open_search(trial, refusal(), "refused")


def fallback_answers(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(
        trial,
        refusal("I will"),
        *rounds_of(new_keys(trial, 1)),
        say(answer),
        fallback_model=FALLBACK_MODEL,
        first_choice={"type": "any"},
        system="You work in a library.",
    )
    models = run.sent("model")
    expect(models[0] != FALLBACK_MODEL, "The run should begin on the caller's `model`.")
    expect_equal(
        models[1:],
        [FALLBACK_MODEL] * 2,
        "After a refusal, use `fallback_model` for the rest of the run. Here is the model of each later "
        "request.",
    )
    run.repeats_the_request(
        "model",
        "The fallback should get the same request, with `first_choice` and without the refused reply.",
    )
    run.answers(answer, "The fallback model called a tool and then answered.")
    expect_counted(trial, refusal(), "The request to the fallback", fallback_model=FALLBACK_MODEL)
    expect_pause_kept(trial, refusal(), fallback_model=FALLBACK_MODEL)


def fallback_refuses(trial: Trial) -> None:
    run = run_loop(trial, then=refusal(), fallback_model=FALLBACK_MODEL)
    expect_equal(len(run.exchanges), 2, "Try the fallback only once. Here is the number of requests.")
    run.returns("refused", "Both models refused.")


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
                "A refused question leaves the history": refused_question_is_dropped,
                "A refusal leaves no search without its result": refusal_after_a_search,
                "The fallback model continues the run": fallback_answers,
                "The fallback is tried once": fallback_refuses,
            },
        ),
    ],
    hints=[
        "A refusal is one more branch on `stop_reason`. Your list `rounds` is empty when no tool has run, so "
        "the messages to return are `drop_unfinished(messages) if rounds else list(history)`.",
        'To try the fallback, set `request["model"] = fallback_model` and do not return. Do not change '
        "`messages`.",
        'You have used the fallback when `request["model"] == fallback_model`. Then, or with no fallback, '
        'return "refused", with `reply.stop_details` as the fifth value of the `Outcome`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
