from pathlib import Path

from loopkit.kit import Exercise, Trial, expect, expect_equal, say, schema_failure, search, thinking
from loopkit.lessons.loop_checks import (
    lookups,
    new_answer,
    new_keys,
    normalised_blocks,
    only_spaces,
    run_loop,
    taught_in,
)
from loopkit.lessons.pause_turn.exercise import LEFT_OPEN, expect_no_open_search, expect_paused_text, pause
from loopkit.lessons.truncation.exercise import make as previous

NOTEBOOK = "16-stop-sequences"
STOPPED = 'One of the caller\'s markers ended this reply. That is "stopped".'
NO_NEW_TEXT = LEFT_OPEN | {
    "cannot be `thinking`": "The last reply has no text of its own, so do not store it. Return "
    "`drop_unfinished(messages)`."
}


def new_markers(trial: Trial) -> list[str]:
    return [f"<{key}>" for key in new_keys(trial, 2)]


def second_marker_matches(trial: Trial) -> None:
    (unused, matched), kept = new_markers(trial), f"{new_answer(trial)}\n"
    run = run_loop(trial, say(f"{kept}{matched} And more."), stop_sequences=[unused, matched])
    outcome = run.returns("stopped", STOPPED)
    expect(outcome.detail != unused, "You reported the first marker in the list. The second one matched.")
    expect_equal(
        outcome.detail,
        matched,
        "`detail` should be the marker that matched. It is never in the text: read `reply.stop_sequence`.",
    )
    expect_equal(outcome.text, kept, "`text` is the reply's text, unchanged.")
    expect(
        normalised_blocks(run.stored)[-1][0] == "assistant",
        "A stopped reply with text belongs in `messages`.",
    )


def nothing_to_store(trial: Trial) -> None:
    markers = new_markers(trial)
    run = run_loop(trial, say(f"{markers[0]} And more."), stop_sequences=markers)
    run.returns("stopped", STOPPED)
    run.leaves_out_the_reply("The marker matched at the first word, so the reply is empty. Do not store it.")
    run = run_loop(
        trial,
        only_spaces(say(markers[0])),
        stop_sequences=markers,
        messages_for_errors={"whitespace": "Only spaces came before the marker. Test `text.strip()`."},
    )
    run.returns("stopped", STOPPED)
    run = run_loop(
        trial,
        say(*lookups(new_keys(trial, 1)), f"That is all. {markers[0]}"),
        stop_sequences=markers,
        messages_for_errors={"without `tool_result`": "This stopped reply holds a call, so leave it out."},
    )
    expect(not run.ran, "Only a reply that stops with `tool_use` has its calls run.")
    run.returns("stopped", STOPPED)


def stopped_after_a_search(trial: Trial) -> None:
    markers = new_markers(trial)
    run = run_loop(
        trial,
        say(search(new_keys(trial, 1)[0], finished=False)),
        say(f"{new_answer(trial)} {markers[0]}"),
        stop_sequences=markers,
        messages_for_errors={
            "server_tool_use": "When you store a stopped reply, keep the paused replies before it."
        },
    )
    run.returns("stopped", STOPPED)
    expect_no_open_search(trial, say(markers[0]), "stopped", stop_sequences=markers)
    expect_paused_text(trial, "stop_sequence", "stopped")
    only_thinking = say(thinking(""), stop_reason="stop_sequence")
    run = run_loop(
        trial, pause(trial, "Wait."), only_thinking, stop_sequences=markers, messages_for_errors=NO_NEW_TEXT
    )
    run.returns("stopped", STOPPED)


def invalid_reply(trial: Trial) -> None:
    stored = "An invalid reply stays out of `messages`."
    run = run_loop(
        trial,
        schema_failure("Let me look.", *lookups(new_keys(trial, 1))),
        messages_for_errors={"without `tool_result`": stored},
    )
    expect(not run.ran, "You ran a call from a reply that failed the schema. It is invalid as a whole.")
    expect_equal(len(run.exchanges), 1, "Send no other request. Here is the number of requests.")
    outcome = run.returns("invalid", 'The reply stopped with `schema_enforcement_failed`. That is "invalid".')
    expect_equal(outcome.text, "", "The text of an invalid reply is not an answer.")
    run.leaves_out_the_reply(stored)


def invalid_after_a_search(trial: Trial) -> None:
    expect_no_open_search(trial, schema_failure("Let me look."), "invalid")


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "`detail` names the marker that matched": second_marker_matches,
                "A stopped reply is stored only if it can be sent again": nothing_to_store,
                "A stopped turn keeps paused text and drops an unfinished search": stopped_after_a_search,
                "An invalid reply is neither run nor stored": invalid_reply,
                "An invalid reply leaves no search without its result": invalid_after_a_search,
            },
        ),
    ],
    hints=[
        "Both are branches that return. `reply.stop_sequence` is the marker that matched.",
        'For "invalid", return the text `""` and `drop_unfinished(messages)`.',
        'For "stopped", add the reply to `messages` only if it has text of its own and no call. '
        "Otherwise return `drop_unfinished(messages)`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
