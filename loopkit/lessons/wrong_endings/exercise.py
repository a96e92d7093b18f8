from itertools import count
from pathlib import Path

from loopkit.kit import Exercise, Trial, blocks_of, call, expect, expect_equal, quiet_end_turn, say, thinking
from loopkit.lessons.loop_checks import (
    expect_counted,
    lookups,
    new_answer,
    new_keys,
    only_spaces,
    rounds_of,
    run_loop,
    taught_in,
)
from loopkit.lessons.parallel_calls.exercise import make as previous

NOTEBOOK = "09-wrong-endings"
ONLY_ONCE = 'Ask to continue only once in a run. The second empty reply gives "empty".'
STORED = "A reply with no text is never stored in `messages`."


def preamble_is_no_answer(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(trial, say("DONE reading. Now the lookup.", *lookups(new_keys(trial, 1))), say(answer))
    expect(run.ran, "The reply said DONE but stopped with `tool_use`. Its call still has to run.")
    run.answers(answer, "The answer came in reply 2, after the call.")


def same_round_again(trial: Trial) -> None:
    first, *repeated = lookups(new_keys(trial, 3))
    run = run_loop(trial, then=say(first))
    run.raises(
        "Stalled",
        "The same call got the same result many times, and your loop did not notice. Ids are always "
        "new, so compare name, input and result.",
    )
    expect_equal(len(run.exchanges), 3, "Raise `Stalled` after the third identical round.")
    rounds = [say(f"Attempt {number}.", *repeated) for number in range(3)]
    run = run_loop(trial, say(first), *rounds, say(new_answer(trial)))
    run.raises("Stalled", "Rounds 2, 3 and 4 had the same two calls and the same results. That is a stall.")


def polling_finishes(trial: Trial) -> None:
    answer, shares = new_answer(trial), sorted(trial.random.sample(range(100), 4), reverse=True)
    run = run_loop(
        trial, *rounds_of(new_keys(trial, 1) * 4), say(answer), look_up=lambda key: f"{shares.pop()}% copied"
    )
    run.answers(
        answer, "You stopped a job that was making progress. The call repeated, but its result changed."
    )


def near_misses(trial: Trial) -> None:
    (one, two, three), answer = new_keys(trial, 3), new_answer(trial)
    run = run_loop(trial, *rounds_of([one, two, three]), say(answer), look_up=lambda key: "Nothing there.")
    run.answers(answer, "Three different calls got the same result. That is a search, not a stall.")
    run = run_loop(trial, *rounds_of([one, one, two, one]), say(answer), look_up=str)
    run.answers(answer, "The call came three times, but never three rounds in a row.")
    run = run_loop(trial, *rounds_of([one, one]), say(answer), look_up=str)
    run.answers(answer, "You counted a round of the previous run. Start each run with a new, empty list.")
    other_tool = say(call("reserve", key=one))
    run = run_loop(trial, *rounds_of([one, one]), other_tool, say(answer), look_up=str)
    run.answers(answer, "Round 3 had the same input and result, but it called another tool.")


def one_call_of_two_changes(trial: Trial) -> None:
    (steady, *others), answer = new_keys(trial, 4), new_answer(trial)
    whole_round = "Compare every call and every result of a round."
    for order in (1, -1):
        rounds = [say(*lookups([steady, other][::order])) for other in others]
        run = run_loop(trial, *rounds, say(answer), look_up=lambda key: "Nothing there.")
        run.answers(answer, f"One of the two calls was new in each round. {whole_round}")
    shares = count()
    for order in (1, -1):
        rounds = [say(*lookups([steady, others[0]][::order]))] * 3
        run = run_loop(
            trial,
            *rounds,
            say(answer),
            look_up=lambda key: key if key == steady else f"{next(shares)}% copied",
        )
        run.answers(answer, f"One of the two results changed in each round. {whole_round}")


def no_call_in_it(trial: Trial) -> None:
    no_call = "The reply stopped with `tool_use` but held no call, so there is nothing to send back."
    run = run_loop(
        trial,
        say("Let me look.", stop_reason="tool_use"),
        messages_for_errors={
            "non-empty content": f"{no_call} Raise `Stalled` instead of sending an empty message."
        },
    )
    run.raises("Stalled", f"{no_call} Raise `Stalled`.")
    expect_equal(len(run.exchanges), 1, f"{no_call} Raise at once.")


def nothing_to_say(trial: Trial) -> None:
    run = run_loop(trial, say("Let me look.", *lookups(new_keys(trial, 1))), then=quiet_end_turn())
    expect(len(run.exchanges) <= 3, ONLY_ONCE)
    outcome = run.returns("empty", 'The model kept ending its turn with no text. That is "empty".')
    expect_equal(outcome.text, "", 'For "empty", `text` is "". The text of an earlier reply is no answer.')
    run.leaves_out_the_reply(STORED, since=1)
    run = run_loop(trial, then=say(thinking("There is nothing to add."), stop_reason="end_turn"))
    run.returns("empty", 'These replies hold a thinking block but no text. That is "empty" too.')
    spaces = "This reply holds only spaces, which count as no text. Test `text.strip()`."
    run = run_loop(trial, then=only_spaces(quiet_end_turn()), messages_for_errors={"whitespace": spaces})
    run.returns("empty", spaces)


def asked_to_continue(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(trial, *rounds_of(new_keys(trial, 1)), quiet_end_turn(), say(answer))
    ask = 'Add a user message such as "Please continue." and send another request.'
    expect(len(run.exchanges) > 2, f"Reply 2 was empty, and your loop stopped there. {ask}")
    sent = run.exchanges[2].messages
    expect(all(map(blocks_of, sent)), STORED)
    expect(
        sent[-1]["role"] == "user" and blocks_of(sent[-1], "text"),
        f"The same request is likely to get the same empty reply. {ask}",
    )
    run.answers(answer, "When it was asked to continue, the model answered.")
    run = run_loop(trial, quiet_end_turn(), *rounds_of(new_keys(trial, 1)), quiet_end_turn(), say(answer))
    run.returns("empty", ONLY_ONCE)
    expect_counted(trial, quiet_end_turn(), "The request that asks the model to continue")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "Text beside a call is not the answer": preamble_is_no_answer,
                "Three identical rounds raise `Stalled`": same_round_again,
                "Polling with changing results finishes": polling_finishes,
                "Other repeats are not a stall": near_misses,
                "Every call of a round is compared": one_call_of_two_changes,
                "`tool_use` with no call raises `Stalled`": no_call_in_it,
                'A run whose replies have no text is "empty"': nothing_to_say,
                "After an empty reply, the model is asked once to continue": asked_to_continue,
            },
        ),
    ],
    hints=[
        "Keep a list, `rounds`. After each round, add one item that holds each call's name and input, and "
        "each result's content. Leave the ids out.",
        "The run has stalled when `rounds[-3:] == [rounds[-1]] * 3`. For `tool_use`, test `if not calls` "
        "before you run anything.",
        "Set `asked_to_continue = False` before the loop. `end_turn` now has three cases. With text, return "
        '"done". With no text the first time, add the user message and set the variable. After that, return '
        '"empty".',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
