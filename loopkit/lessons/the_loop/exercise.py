import traceback
from pathlib import Path

from loopkit.kit import (
    MOST_REQUESTS,
    Exercise,
    Trial,
    as_json,
    expect,
    expect_equal,
    future_stop_reason,
    say,
    thinking,
)
from loopkit.lessons import content_blocks, returning_results, stop_reason, tool_definitions, whole_response
from loopkit.lessons.loop_checks import (
    TOOLS,
    lookups,
    new_answer,
    new_history,
    new_keys,
    normalised_blocks,
    rounds_of,
    run_loop,
    taught_in,
    text_in,
)

NOTEBOOK = "07-the-loop"
FUTURE_REASONS = ("budget_exhausted", "operator_halt", "handed_off", "quota_reached")


def no_tool_needed(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(trial, say(answer))
    expect_equal(len(run.exchanges), 1, "Reply 1 ended with `end_turn`, so one request was enough.")
    expect_equal(
        normalised_blocks(run.exchanges[0].messages),
        normalised_blocks([{"role": "user", "content": run.question}]),
        "With no `history`, request 1 holds the question and nothing else.",
    )
    run.answers(answer, 'A reply that ends with `end_turn` gives the status "done".')


def one_round(trial: Trial) -> None:
    keys, (found, answer) = new_keys(trial, 1), (new_answer(trial), new_answer(trial))
    run = run_loop(trial, say("Let me look.", *lookups(keys)), say(answer), look_up=lambda key: found)
    expect(len(run.exchanges) > 1, "Reply 1 asked for a tool. Run it, and send the result in a new request.")
    expect(
        run.exchanges[1].messages != run.exchanges[0].messages,
        "Request 2 is identical to request 1. Keep one list for the whole run, and add to it.",
    )
    expect_equal(
        run.ran,
        [("look_up", {"key": keys[0]})],
        "Run the handler once, with the call's `input` as keyword arguments.",
    )
    expect_equal(text_in(run.results()[0]), found, "The result should hold what the handler returned.")
    expect_equal(len(run.exchanges), 2, "One round of tools takes two requests.")
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")
    last = run.exchanges[-1]
    expect_equal(
        normalised_blocks(run.stored),
        normalised_blocks([*last.messages, last.response]),
        "`messages` should be the whole conversation, with the last reply at its end.",
    )


def two_calls_in_a_reply(trial: Trial) -> None:
    keys, answer = new_keys(trial, 2), new_answer(trial)
    run = run_loop(trial, say(*lookups(keys)), say(answer), look_up=lambda key: f"Found {key}.")
    expect_equal(
        [text_in(result) for result in run.results()],
        [f"Found {key}." for key in keys],
        "Each call gets the result of its own handler, under its own id.",
    )
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")


def settings_on_every_request(trial: Trial) -> None:
    system, limit = f"You work at desk {new_keys(trial, 1)[0]}.", trial.random.randrange(500, 900)
    run = run_loop(trial, *rounds_of(new_keys(trial, 1)), say("Found."), system=system, max_tokens=limit)
    run.results()
    for number, exchange in enumerate(run.exchanges, start=1):
        for field, given in {"tools": TOOLS, "system": system, "max_tokens": limit}.items():
            expect_equal(
                exchange.request.get(field),
                given,
                f"Request {number} lacks the caller's `{field}`. The API remembers nothing, so every "
                "request needs `tools` and all of `request`.",
            )


def three_rounds(trial: Trial) -> None:
    keys, answer = new_keys(trial, 4), new_answer(trial)
    run = run_loop(
        trial,
        *rounds_of(keys[:3]),
        say(answer),
        look_up=lambda key: f"See {keys[keys.index(key) + 1]}.",
        max_calls=4,
    )
    expect(len(run.exchanges) != 2, "Reply 2 also asked for a tool. Repeat until a reply does not.")
    expect_equal(len(run.exchanges), 4, "Three rounds take four requests, and `max_calls=4` allows them.")
    for before, after in zip(run.exchanges, run.exchanges[1:], strict=False):
        earlier = normalised_blocks([*before.messages, before.response])
        expect(
            normalised_blocks(after.messages)[: len(earlier)] == earlier,
            "An earlier round is missing. Each request holds the previous request's messages, "
            "its reply and the results.",
        )
    run.answers(answer, "Reply 4 was the answer, and it came within `max_calls=4`.")


def reply_goes_back_whole(trial: Trial) -> None:
    answer, keys = new_answer(trial), new_keys(trial, 1)
    run = run_loop(trial, say(thinking(f"I need {keys[0]}."), "One moment.", *lookups(keys)), say(answer))
    run.results()
    expect_equal(
        normalised_blocks(message for message in run.exchanges[1].messages if message["role"] == "assistant"),
        normalised_blocks([run.exchanges[0].response]),
        "Reply 1 should be sent back unchanged: its thinking and signature, its text and its call.",
    )
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")


def every_text_block(trial: Trial) -> None:
    parts = [f"Try {key}." for key in new_keys(trial, 3)]
    run = run_loop(trial, say(thinking("There are three."), *parts))
    text = run.returns("done", "The reply ended with `end_turn`, so the run is done.").text
    expect(
        "".join(text.split()) == "".join("".join(parts).split()),
        "The answer came in three text blocks. `text` should hold all three, in order.",
        expected="".join(parts),
        got=text,
    )


def history_is_used(trial: Trial) -> None:
    history, answer = new_history(trial), new_answer(trial)
    passed_in = as_json(history)
    run = run_loop(trial, *rounds_of(new_keys(trial, 1)), say(answer), history=passed_in)
    opening = normalised_blocks([*history, {"role": "user", "content": run.question}])
    expect_equal(
        normalised_blocks(run.exchanges[0].messages), opening, "Request 1 is `history` and then the question."
    )
    expect(passed_in == history, "You changed the caller's `history`. Start from a copy of it.")
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")
    expect_equal(
        normalised_blocks(run.stored)[: len(opening)], opening, "`messages` should begin with `history`."
    )


def endless_calls(trial: Trial) -> None:
    cap = trial.random.randrange(2, 6)
    run = run_loop(trial, *rounds_of(new_keys(trial, MOST_REQUESTS)), max_calls=cap)
    run.raises(
        "CallLimit",
        "The requests ran out with no answer. Raise `CallLimit`. If you return, the caller cannot tell "
        "this from an answer.",
    )
    expect_equal(len(run.exchanges), cap, f"`max_calls={cap}` allows exactly {cap} requests.")


def unknown_stop_reason(trial: Trial) -> None:
    reason = trial.random.choice(FUTURE_REASONS)
    try:
        run = run_loop(trial, *rounds_of(new_keys(trial, 1)), future_stop_reason(reason))
    except Exception as crash:
        expect(
            all(frame.name != "next_step" for frame in traceback.extract_tb(crash.__traceback__)),
            "`next_step` raised its own error, which has no `messages`. Test `reply.stop_reason` directly, "
            "or catch that error and raise `UnknownStop`.",
        )
        raise
    error = run.raises(
        "UnknownStop",
        f"`{reason}` is a stop reason that your loop has never seen. Its last branch must raise.",
    )
    expect(reason in str(error), "The error should name the stop reason.", expected=reason, got=str(error))


make = Exercise(
    name=NOTEBOOK,
    needs=["run_agent"],
    checks=taught_in(
        NOTEBOOK,
        {
            "A question that needs no tool takes one request": no_tool_needed,
            "One round of tools takes two requests": one_round,
            "Two calls in one reply get two results": two_calls_in_a_reply,
            "Every request carries the tools and the settings": settings_on_every_request,
            "Three rounds take four requests": three_rounds,
            "A reply is sent back with all its blocks": reply_goes_back_whole,
            "The answer joins every text block": every_text_block,
            "`history` is sent and left unchanged": history_is_used,
            "Running out of requests raises `CallLimit`": endless_calls,
            "A new stop reason raises `UnknownStop`": unknown_stop_reason,
        },
    ),
    hints=[
        "Start with `for _ in range(max_calls):`. Each pass sends one request, with "
        "`reply = client.messages.create(tools=tools, messages=messages, **request)`, and adds `reply.usage` "
        "to `usage`.",
        "Then branch on `reply.stop_reason`. For `tool_use`, `messages += answer_calls(reply, handlers)` is "
        "all that you need. Any stop reason other than `tool_use` and `end_turn` raises `UnknownStop`.",
        'For `end_turn`, add `{"role": "assistant", "content": reply.content}` to `messages`, get the text '
        "from `split_reply(reply)` and return the `Outcome`. `raise CallLimit(...)` comes after the loop.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    uses=[
        whole_response.make,
        content_blocks.make,
        stop_reason.make,
        tool_definitions.make,
        returning_results.make,
    ],
)
