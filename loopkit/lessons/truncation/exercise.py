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
    search,
    small_window,
    written_tokens,
)
from loopkit.lessons.loop_checks import (
    Run,
    expect_counted,
    new_answer,
    new_keys,
    run_loop,
    taught_in,
    text_in,
)
from loopkit.lessons.pause_turn.exercise import expect_no_open_search, expect_pause_kept, expect_paused_text
from loopkit.lessons.refusals.exercise import make as previous

NOTEBOOK = "15-truncation"
STORED = "The cut-off reply was stored, and its open call has no result. Leave that reply out."
OPEN_CALL = {"without `tool_result`": STORED}
OPEN_SEARCH = {
    "without a corresponding": "The cut-off reply was stored, and its search has no result. "
    "Leave that reply out."
}
NO_ROOM = "The context window was full, so a second request is cut at the same place. Do not send one."
SDK_LIMIT = 21_333


def long_text(trial: Trial) -> str:
    return f"Check {', '.join(new_keys(trial, trial.random.randrange(25, 35)))}."


def long_note(trial: Trial) -> Json:
    return call("save_note", title="Shelves", text=long_text(trial))


def cut_call(trial: Trial) -> Scenario:
    """Cut off whatever the limit is."""
    return say(call("save_note", title=new_keys(trial, 1)[0]), stop_reason="max_tokens")


def window_with_room(tokens: int, *blocks: Block) -> Scenario:
    return Scenario(
        "small_window", lambda request: small_window(input_tokens(request) + tokens, *blocks).respond(request)
    )


def expect_truncated(run: Run, cause: str) -> None:
    outcome = run.returns("truncated", f'The reply was cut off by `{cause}`. That is "truncated".')
    expect_equal(outcome.detail, cause, "`detail` should name the cause, which is the stop reason.")
    expect_equal(outcome.text, text_in(run.exchanges[-1].response), "`text` is the partial text, unchanged.")


def expect_no_half_note(run: Run) -> None:
    expect(
        all(arguments["text"] for _, arguments in run.ran),
        "`save_note` ran without its text. A call in a cut-off reply may lack arguments, so never run it.",
    )


def prose_is_cut(trial: Trial) -> None:
    run = run_loop(trial, then=say(long_text(trial)), max_tokens=30)
    expect(len(run.exchanges) == 1, "Only a reply that holds a call is tried again. Return the partial text.")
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
        "`max_tokens` cut off a call. Ask again with double the limit. Here is the limit of each request.",
    )
    run.repeats_the_request("max_tokens", "Send the same request again, without the cut-off reply.")
    expect_equal(run.ran, [("save_note", note["input"])], "The note should be saved once, in full.")
    run.answers(answer, "With the higher limit the call was complete, and then the model answered.")
    expect_counted(trial, cut_call(trial), "The request with the higher limit")


def call_is_cut_twice(trial: Trial) -> None:
    note = long_note(trial)
    run = run_loop(
        trial, then=say("Saving.", note), max_tokens=written_tokens(note) // 3, messages_for_errors=OPEN_CALL
    )
    expect_no_half_note(run)
    expect_equal(
        len(run.exchanges),
        2,
        'Double the limit once, then return "truncated". Here is the number of requests.',
    )
    expect_truncated(run, "max_tokens")
    run.leaves_out_the_reply("A cut-off reply that holds a call stays out of `messages`.")
    run = run_loop(trial, cut_call(trial), say(note), cut_call(trial), say(new_answer(trial)))
    run.returns("truncated", "Double the limit only once in a run, even if a complete call came in between.")


def limit_is_near_the_maximum(trial: Trial) -> None:
    answer = new_answer(trial)
    too_high = {"Streaming is required": f"The SDK refuses a `max_tokens` above {SDK_LIMIT:,}. Stop there."}
    run = run_loop(trial, cut_call(trial), say(answer), max_tokens=16_000, messages_for_errors=too_high)
    expect(
        run.sent("max_tokens")[-1] >= SDK_LIMIT,
        f"16,000 cannot be doubled, but it can be increased. Ask again with {SDK_LIMIT:,}.",
    )
    run.answers(answer, "With the higher limit, the model answered.")
    run = run_loop(trial, then=cut_call(trial), max_tokens=SDK_LIMIT, messages_for_errors=too_high)
    expect(
        run.sent("max_tokens").count(SDK_LIMIT) == 1,
        'The limit cannot be increased, so a new request is cut at the same place. Return "truncated".',
    )
    expect_truncated(run, "max_tokens")


def cut_after_a_search(trial: Trial) -> None:
    expect_no_open_search(trial, cut_call(trial), "truncated")
    expect_pause_kept(trial, cut_call(trial))
    for cause in ("max_tokens", "model_context_window_exceeded"):
        expect_paused_text(trial, cause, "truncated")
        cut_search = say("Searching.", search(new_keys(trial, 1)[0], finished=False), stop_reason=cause)
        expect_truncated(run_loop(trial, then=cut_search, messages_for_errors=OPEN_SEARCH), cause)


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
                'Cut-off text is "truncated", with its cause': prose_is_cut,
                "A cut-off call is asked for again, with a higher limit": call_is_cut,
                "The limit is doubled once": call_is_cut_twice,
                "A full window is not tried again": window_cuts_a_call,
                "The limit stays within what the SDK accepts": limit_is_near_the_maximum,
                "A cut-off turn keeps paused text and drops an unfinished search": cut_after_a_search,
            },
        ),
    ],
    hints=[
        'Begin with one branch for both stop reasons. It returns "truncated" with '
        "`drop_unfinished(messages)`.",
        'Before the loop, compute `larger_limit = min(2 * request["max_tokens"], 21_333)`.',
        "Put a second branch before the first, for `max_tokens` when the reply holds calls and "
        '`request["max_tokens"] < larger_limit`. It sets `request["max_tokens"] = larger_limit` and does not '
        "return.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
