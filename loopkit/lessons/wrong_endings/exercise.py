from pathlib import Path

from loopkit.kit import Exercise, Trial, expect, expect_equal, quiet_end_turn, say, thinking
from loopkit.lessons.loop_checks import lookups, new_answer, new_keys, rounds_of, run_loop, taught_in
from loopkit.lessons.parallel_calls.exercise import make as previous

NOTEBOOK = "09-wrong-endings"


def preamble_is_no_answer(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(trial, say("DONE reading. Now the lookup.", *lookups(new_keys(trial, 1))), say(answer))
    expect(run.ran, "The reply said DONE but stopped with `tool_use`. Its call still has to run.")
    run.answers(answer, "The answer came in reply 2, after the call.")


def same_round_again(trial: Trial) -> None:
    run = run_loop(trial, then=say(*lookups(new_keys(trial, 1))))
    run.raises(
        "Stalled",
        "The same call got the same result again and again, and your loop did not notice. Ids are always "
        "new, so compare name, input and result.",
    )
    expect_equal(len(run.exchanges), 3, "Raise `Stalled` after the third identical round.")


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
    run.answers(answer, "You counted a round of the run before. Start each run with a new, empty list.")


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
    run = run_loop(trial, say("Let me look.", *lookups(new_keys(trial, 1))), quiet_end_turn())
    outcome = run.returns("empty", 'The last reply ended with `end_turn` and no text. That is "empty".')
    expect_equal(outcome.text, "", "An empty ending has no text. What an earlier reply said is no answer.")
    run.leaves_out_the_reply("The API has rejected histories with an empty turn; leave it out of `messages`.")
    run = run_loop(trial, say(thinking("There is nothing to add."), stop_reason="end_turn"))
    run.returns("empty", 'This reply holds a thinking block but no text. That is "empty" too.')


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "A preamble is not the answer": preamble_is_no_answer,
                "Three identical rounds raise `Stalled`": same_round_again,
                "Polling with changing results finishes": polling_finishes,
                "Other repeats are no stall": near_misses,
                "`tool_use` with no call raises `Stalled`": no_call_in_it,
                'An `end_turn` with no text is "empty"': nothing_to_say,
            },
        ),
    ],
    hints=[
        "Keep a list, `rounds`. After each round add what defines it: each call's name and input, and each "
        "result's content. Leave the ids out.",
        "The run has stalled when `rounds[-3:] == [rounds[-1]] * 3`.",
        "Split two branches in two: `tool_use` with and without calls, `end_turn` with and without text. "
        "Add the reply to `messages` only in the first half of each.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
