from pathlib import Path

from loopkit.kit import Exercise, Trial, expect, expect_equal, say, schema_failure, search
from loopkit.lessons.loop_checks import lookups, new_answer, new_keys, normalised_blocks, run_loop, taught_in
from loopkit.lessons.truncation.exercise import make as previous

NOTEBOOK = "16-stop-sequences"
STOPPED = 'One of the caller\'s markers ended this reply. That is "stopped".'


def new_markers(trial: Trial) -> list[str]:
    return [f"<{key}>" for key in new_keys(trial, 2)]


def second_marker_fires(trial: Trial) -> None:
    (unused, fired), kept = new_markers(trial), f"{new_answer(trial)}\n"
    run = run_loop(trial, say(f"{kept}{fired} And more."), stop_sequences=[unused, fired])
    outcome = run.returns("stopped", STOPPED)
    expect(outcome.detail != unused, "You reported the first marker in the list. The second one fired.")
    expect_equal(
        outcome.detail,
        fired,
        "`detail` should be the marker that fired. It is never in the text: read `reply.stop_sequence`.",
    )
    expect_equal(outcome.text, kept, "`text` is the reply's text, unaltered.")
    expect(
        normalised_blocks(run.stored)[-1][0] == "assistant",
        "A stopped reply with text belongs in `messages`.",
    )


def nothing_to_store(trial: Trial) -> None:
    markers = new_markers(trial)
    run = run_loop(trial, say(f"{markers[0]} And more."), stop_sequences=markers)
    run.returns("stopped", STOPPED)
    run.leaves_out_the_reply("The marker fired on the first word, so the reply is empty. Do not store it.")
    run = run_loop(
        trial,
        say(*lookups(new_keys(trial, 1)), f"That is all. {markers[0]}"),
        stop_sequences=markers,
        messages_for_errors={"without `tool_result`": "This stopped reply holds a call, so leave it out."},
    )
    expect(not run.ran, "Only a reply that stops with `tool_use` has its calls run.")
    run.returns("stopped", STOPPED)


def stopped_after_a_pause(trial: Trial) -> None:
    markers = new_markers(trial)
    run = run_loop(
        trial,
        say(search(new_keys(trial, 1)[0], finished=False)),
        say(f"{new_answer(trial)} {markers[0]}"),
        stop_sequences=markers,
        messages_for_errors={
            "server_tool_use": "When you store a stopped reply, store the paused parts of its turn too."
        },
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
    outcome = run.returns("invalid", 'The reply stopped with `schema_enforcement_failed`. That is "invalid".')
    expect_equal(outcome.text, "", "The text of an invalid reply is not an answer.")
    run.leaves_out_the_reply(stored)


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "`detail` names the marker that fired": second_marker_fires,
                "A stopped reply is stored only if it can be sent again": nothing_to_store,
                "A stopped turn keeps its paused parts": stopped_after_a_pause,
                "An invalid reply is neither run nor stored": invalid_reply,
            },
        ),
    ],
    hints=[
        "Both are plain branches that return. The reply has a field that says which marker fired.",
        '"invalid" is built like "refused", with no detail and no fallback.',
        'For "stopped", add the turn to `messages` only `if text.strip() and not calls`, and pass '
        "`reply.stop_sequence` as the detail.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
