from pathlib import Path

from loopkit.kit import (
    Block,
    Exercise,
    Json,
    Scenario,
    Trial,
    call,
    expect,
    expect_equal,
    input_tokens,
    say,
    small_window,
    written_tokens,
)
from loopkit.lessons.loop_checks import (
    Run,
    new_answer,
    new_keys,
    normalised_blocks,
    run_loop,
    taught_in,
    text_in,
)
from loopkit.lessons.refusals.exercise import make as previous

NOTEBOOK = "15-truncation"
STORED = "The cut-off reply was stored, and its open call has no result. Leave that reply out."
OPEN_CALL = {"without `tool_result`": STORED}
NO_ROOM = "The window was full, so a second try ends in the same place. Only less input helps."


def long_text(trial: Trial) -> str:
    return f"Check {', '.join(new_keys(trial, trial.random.randrange(25, 35)))}."


def long_note(trial: Trial) -> Json:
    return call("save_note", title="Shelves", text=long_text(trial))


def window_with_room(tokens: int, *blocks: Block) -> Scenario:
    return Scenario(
        "small_window", lambda request: small_window(input_tokens(request) + tokens, *blocks).respond(request)
    )


def expect_truncated(run: Run, cause: str) -> None:
    outcome = run.returns("truncated", f'The reply was cut off by `{cause}`. That is "truncated".')
    expect_equal(outcome.detail, cause, "`detail` should name the cause, which is the stop reason.")
    expect_equal(outcome.text, text_in(run.exchanges[-1].response), "`text` is the partial text, unaltered.")


def expect_no_half_note(run: Run) -> None:
    expect(
        all(arguments["text"] for _, arguments in run.ran),
        "`save_note` ran without its text. A call in a cut-off reply may lack arguments, so never run it.",
    )


def prose_is_cut(trial: Trial) -> None:
    run = run_loop(trial, then=say(long_text(trial)), max_tokens=30)
    expect(
        len(run.exchanges) == 1, "Only a reply that holds a call is tried again. Return the prose you have."
    )
    expect_truncated(run, "max_tokens")
    run = run_loop(trial, then=window_with_room(30, long_text(trial)))
    expect(len(run.exchanges) == 1, NO_ROOM)
    expect_truncated(run, "model_context_window_exceeded")


def call_is_cut(trial: Trial) -> None:
    note, answer = long_note(trial), new_answer(trial)
    limit = written_tokens(note) * 3 // 4
    run = run_loop(trial, say(note), say(note), say(answer), max_tokens=limit, messages_for_errors=OPEN_CALL)
    expect_no_half_note(run)
    expect_equal(
        run.sent("max_tokens")[:2],
        [limit, 2 * limit],
        "`max_tokens` cut a call short. Ask again with double the limit. Here is each request's.",
    )
    first, second = (normalised_blocks(exchange.messages) for exchange in run.exchanges[:2])
    expect_equal(second, first, "The second try sends the same messages, without the cut-off reply.")
    expect_equal(run.ran, [("save_note", note["input"])], "The note should be saved once, in full.")
    run.answers(answer, "With more room the call was complete, and the model went on to answer.")


def call_is_cut_twice(trial: Trial) -> None:
    note = long_note(trial)
    run = run_loop(
        trial, then=say("Saving.", note), max_tokens=written_tokens(note) // 3, messages_for_errors=OPEN_CALL
    )
    expect_no_half_note(run)
    expect_equal(
        len(run.exchanges), 2, "Double the limit once, then give up. Here is the number of requests."
    )
    expect_truncated(run, "max_tokens")
    run.leaves_out_the_reply("A cut-off reply that holds a call stays out of `messages`.")


def window_cuts_a_call(trial: Trial) -> None:
    run = run_loop(trial, then=window_with_room(70, long_note(trial)), messages_for_errors=OPEN_CALL)
    expect_no_half_note(run)
    expect(len(run.exchanges) == 1, NO_ROOM)
    expect_truncated(run, "model_context_window_exceeded")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                'Cut-off prose is "truncated", with its cause': prose_is_cut,
                "A cut-off call is asked for again, with more room": call_is_cut,
                "The limit is doubled once": call_is_cut_twice,
                "A full window is not tried again": window_cuts_a_call,
            },
        ),
    ],
    hints=[
        'Begin with one branch for both stop reasons that returns "truncated" and stores nothing.',
        "Put a narrower one before it: `max_tokens`, with calls in the reply, and no second try so far. It "
        'doubles `request["max_tokens"]` and lets the loop go round.',
        'Note `first_limit = request["max_tokens"]` before the loop. While the two are equal, you have not '
        "doubled yet.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
