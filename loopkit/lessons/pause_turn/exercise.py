from pathlib import Path

from loopkit.kit import Exercise, Scenario, Trial, expect, expect_equal, quiet_end_turn, say, search
from loopkit.lessons.loop_checks import (
    TOOLS,
    Run,
    lookups,
    new_answer,
    new_history,
    new_keys,
    normalised_blocks,
    rounds_of,
    run_loop,
    taught_in,
)
from loopkit.lessons.tool_errors.exercise import make as previous

NOTEBOOK = "13-pause-turn"
NOT_YOURS = {
    "unexpected `tool_use_id` found in `tool_result`": "That id belongs to the server. Send it no result.",
    "without a corresponding": "After a pause, send the paused reply back and add nothing of your own.",
}
LEFT_OPEN = {
    "without a corresponding": "The reply that you left out was to finish a paused search, so that search is "
    "now open for good. Leave the paused parts of the turn out too."
}


def pause(trial: Trial) -> Scenario:
    finished, left_open = new_keys(trial, 2)
    return say(search(finished), search(left_open, finished=False))


def expect_resumed(run: Run, number: int) -> None:
    expect(
        len(run.exchanges) > number,
        f"Reply {number} paused in the middle of its turn, and your loop stopped there. Send it back.",
    )
    paused, resuming = run.exchanges[number - 1], run.exchanges[number]
    before, sent = normalised_blocks(paused.messages), normalised_blocks(resuming.messages)
    expect(
        sent[: len(before)] == before,
        f"Earlier messages vanished from request {number + 1}. The server keeps nothing during a pause, so "
        "send the whole conversation again.",
    )
    expect_equal(
        sent[len(before) :],
        normalised_blocks([paused.response]),
        f"Request {number + 1} should end with the paused reply, unchanged, and nothing after it.",
    )
    expect(resuming.request.get("tools") == TOOLS, "The resuming request needs the same tools.")


def one_pause(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(
        trial, pause(trial), say(answer), history=new_history(trial, 2), messages_for_errors=NOT_YOURS
    )
    expect_resumed(run, 1)
    run.answers(answer, "The resumed turn ended with `end_turn`, so the run is done.")
    last = run.exchanges[-1]
    expect(
        normalised_blocks(run.stored) == normalised_blocks([*last.messages, last.response]),
        "`messages` should hold the whole turn: the paused reply, then the one that finished it.",
    )


def two_pauses_then_a_call(trial: Trial) -> None:
    keys, answer = new_keys(trial, 1), new_answer(trial)
    again = "A turn can pause, and its resumed reply can pause as well. Resume inside the loop, every time."
    run = run_loop(
        trial,
        pause(trial),
        pause(trial),
        say(*lookups(keys)),
        say(answer),
        history=new_history(trial, 2),
        messages_for_errors={**NOT_YOURS, "UnknownStop": again},
    )
    expect_resumed(run, 1)
    expect(len(run.exchanges) > 2, again)
    expect_resumed(run, 2)
    expect_equal(run.ran, [("look_up", {"key": keys[0]})], "Run your own call, and none of the server's.")
    run.results(3)
    run.answers(answer, "After two pauses and a lookup, the model answered.")


def endless_pauses(trial: Trial) -> None:
    cap = trial.random.randrange(2, 5)
    run = run_loop(trial, then=pause(trial), max_calls=cap, messages_for_errors=NOT_YOURS)
    run.raises("CallLimit", "The turn paused every time, so the model calls ran out.")
    expect_equal(len(run.exchanges), cap, "A request that resumes a pause counts toward `max_calls` too.")


def pause_comes_to_nothing(trial: Trial) -> None:
    run = run_loop(
        trial, *rounds_of(new_keys(trial, 1)), pause(trial), quiet_end_turn(), messages_for_errors=LEFT_OPEN
    )
    run.returns("empty", 'The resumed turn ended with no text. That is "empty".')
    run.leaves_out_the_reply("An empty turn stays out of `messages`, paused parts and all.", since=1)


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "A paused turn is resumed with its history": one_pause,
                "Two pauses, then a call to your tool": two_pauses_then_a_call,
                "Pauses without end raise `CallLimit`": endless_pauses,
                "A turn that is left out takes its paused parts along": pause_comes_to_nothing,
            },
        ),
    ],
    hints=[
        "A pause needs no work from you. Keep the reply, and let the loop go round.",
        "Keep paused replies in a list of their own, `paused`, and send `messages + paused`. Then `messages` "
        "never holds an unfinished turn.",
        "On each pass, the turn so far is `paused` plus the new reply. `pause_turn` makes that the new "
        "`paused`. `tool_use` moves it into `messages` and empties `paused`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
