from pathlib import Path
from typing import Any

from loopkit.kit import Exercise, Scenario, Trial, expect, expect_equal, quiet_end_turn, say, search
from loopkit.lessons.loop_checks import (
    TOOLS,
    Run,
    expect_counted,
    lookups,
    new_answer,
    new_history,
    new_keys,
    normalised_blocks,
    rounds_of,
    run_loop,
    taught_in,
    with_fields,
)
from loopkit.lessons.tool_errors.exercise import make as previous

NOTEBOOK = "13-pause-turn"
NOT_YOURS = {
    "unexpected `tool_use_id` found in `tool_result`": "That id belongs to the server. Send it no result.",
    "without a corresponding": "After a pause, send the paused reply back and add nothing of your own.",
}
LEFT_OPEN = {
    "without a corresponding": "A search is left with no result, because the reply that would finish it is "
    "not stored. Use `drop_unfinished(messages)`."
}


def pause(trial: Trial, *texts: str) -> Scenario:
    finished, left_open = new_keys(trial, 2)
    return say(*texts, search(finished), search(left_open, finished=False))


def unfinished_searches(trial: Trial) -> list[list[Scenario]]:
    """The ways in which a run that has called a tool can be waiting for the result of a search."""
    finished, left_open, key = new_keys(trial, 3)
    beside_a_call = say(search(finished), search(left_open, finished=False), *lookups([key]))
    return [[*rounds_of([key]), pause(trial), pause(trial)], [beside_a_call]]


def expect_no_open_search(trial: Trial, ending: Scenario, status: str, **keywords: Any) -> None:
    """A reply that is not stored may hold the result of an earlier search."""
    for replies in unfinished_searches(trial):
        run = run_loop(trial, *replies, then=ending, messages_for_errors=LEFT_OPEN, **keywords)
        run.returns(status, f'After a search, the last reply should still give "{status}".')


def expect_paused_text(trial: Trial, stop_reason: str, status: str) -> None:
    before, last = (f"Try {key}." for key in new_keys(trial, 2))
    run = run_loop(trial, pause(trial, before), say(last, stop_reason=stop_reason))
    text = run.returns(status, f'After a pause, `{stop_reason}` should still give "{status}".').text
    expect(
        "".join(text.split()) == "".join((before + last).split()),
        f'The server paused before the last reply. For "{status}" too, `text` starts with the paused text.',
        expected=before + last,
        got=text,
    )


def expect_pause_kept(trial: Trial, discarded: Scenario, **keywords: Any) -> None:
    """A request that is sent again after a pause still resumes it."""
    run = run_loop(trial, pause(trial), discarded, say(new_answer(trial)), **keywords)
    run.returns("done", "After a pause and one more attempt, the model answered.")
    expect(
        run.exchanges[-1].messages == run.exchanges[1].messages,
        "Request 2 ended with a paused reply, and you left that reply out of request 3. When you send a "
        "request again, do not use `drop_unfinished`.",
    )


def expect_resumed(run: Run, number: int) -> None:
    expect(
        len(run.exchanges) > number,
        f"Reply {number} was paused, and your loop stopped there. Send it back.",
    )
    paused, resuming = run.exchanges[number - 1], run.exchanges[number]
    before, sent = normalised_blocks(paused.messages), normalised_blocks(resuming.messages)
    expect(
        sent[: len(before)] == before,
        f"Earlier messages are missing from request {number + 1}. The server keeps nothing during a pause, "
        "so send the whole conversation again.",
    )
    expect_equal(
        sent[len(before) :],
        normalised_blocks([paused.response]),
        f"Request {number + 1} should end with the paused reply, unchanged, and nothing after it.",
    )
    expect(resuming.request.get("tools") == TOOLS, "The request after a pause needs the same tools.")


def one_pause(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(
        trial, pause(trial), say(answer), history=new_history(trial, 2), messages_for_errors=NOT_YOURS
    )
    expect_resumed(run, 1)
    run.answers(answer, "After the pause, the reply ended with `end_turn`, so the run is done.")
    last = run.exchanges[-1]
    expect(
        normalised_blocks(run.stored) == normalised_blocks([*last.messages, last.response]),
        "`messages` should hold the paused reply, then the reply that finished the answer.",
    )


def two_pauses_then_a_call(trial: Trial) -> None:
    keys, answer = new_keys(trial, 1), new_answer(trial)
    again = "The server can pause more than once. Send the paused reply back every time."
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
    expect_counted(trial, pause(trial), "The request after a pause")
    run = run_loop(trial, then=pause(trial), max_calls=3, messages_for_errors=NOT_YOURS)
    run.raises("CallLimit", "The server paused every time, so the requests ran out.")


def text_is_joined(trial: Trial) -> None:
    parts = [f"Try {key}." for key in new_keys(trial, 3)]
    run = run_loop(trial, pause(trial, parts[0]), pause(trial, parts[1]), say(parts[2]))
    expect_resumed(run, 1)
    text = run.returns("done", "After two pauses, the reply ended with `end_turn`.").text
    expect(
        "".join(text.split()) == "".join("".join(parts).split()),
        "The answer was spread over two paused replies and the last one. `text` should hold all three parts.",
        expected="".join(parts),
        got=text,
    )
    run = run_loop(
        trial, pause(trial, parts[0]), quiet_end_turn(), say(parts[2]), messages_for_errors=LEFT_OPEN
    )
    expect(
        len(run.exchanges) > 2,
        'Only the paused reply had text, and that may be just "I will search." Test the last reply\'s own '
        'text, and add "Please continue." if it has none.',
    )
    text = run.returns("done", 'After "Please continue.", the model answered.').text
    expect_equal(text, parts[2], '"Please continue." starts `text` again, without the paused text.')
    run = run_loop(trial, pause(trial, parts[0]), *rounds_of(new_keys(trial, 1)), say(parts[2]))
    text = run.returns("done", "After a pause and a lookup, the model answered.").text
    expect_equal(text, parts[2], "A round of your tools starts `text` again, without the paused text.")


def container_is_sent_back(trial: Trial) -> None:
    container = {"id": f"container_{trial.random.getrandbits(48):012x}", "expires_at": "2031-05-01T00:00:00Z"}
    for reply in (pause(trial), *rounds_of(new_keys(trial, 1))):
        run = run_loop(trial, with_fields(reply, container=container), say(new_answer(trial)))
        sent = [each.get("id") if isinstance(each, dict) else each for each in run.sent("container")]
        expect_equal(
            sent,
            [None, container["id"]],
            'Reply 1 had a `container`. Set `request["container"] = reply.container.id`, whatever the stop '
            "reason. Here is the `container` of each request.",
        )


def empty_after_a_search(trial: Trial) -> None:
    expect_no_open_search(trial, quiet_end_turn(), "empty")
    for replies in unfinished_searches(trial):
        run = run_loop(trial, quiet_end_turn(), *replies, quiet_end_turn(), messages_for_errors=LEFT_OPEN)
        run.returns("empty", 'The second reply with no text gives "empty", after a search too.')
    history = new_history(trial)
    run = run_loop(trial, pause(trial), then=quiet_end_turn(), history=history, messages_for_errors=LEFT_OPEN)
    run.returns("empty", 'After the pause, the replies had no text. That is "empty".')
    opening = normalised_blocks(run.exchanges[0].messages)
    expect_equal(
        normalised_blocks(run.stored)[: len(opening)], opening, "`history` and the question should stay."
    )


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "A paused reply is sent back with its history": one_pause,
                "Two pauses, then a call to your tool": two_pauses_then_a_call,
                "Endless pauses raise `CallLimit`": endless_pauses,
                "`text` is joined across pauses": text_is_joined,
                "A container's id is sent back": container_is_sent_back,
                "No search is left without its result": empty_after_a_search,
            },
        ),
    ],
    hints=[
        "The `pause_turn` branch adds the reply to `messages` and does not return. Before any branch, add "
        '`if reply.container: request["container"] = reply.container.id`.',
        'Set `paused_text = ""` before the loop. On each pass, `text = paused_text + new_text`. The '
        '`pause_turn` branch sets `paused_text = text`, and it becomes `""` again after your tools '
        'and after "Please continue."',
        'Two places leave a reply out. Before you add "Please continue.", set '
        '`messages = drop_unfinished(messages)`. For "empty", return `drop_unfinished(messages)`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
