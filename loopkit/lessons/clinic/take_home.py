"""The checks of the two repairs that work on any history: `trim` and `close_open_calls`."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from anthropic import BadRequestError
from anthropic.types import RedactedThinkingBlock, TextBlock, ThinkingBlock, ToolUseBlock

from loopkit.kit import (
    DEFAULT_MODEL,
    Check,
    Exercise,
    Json,
    Mistake,
    Trial,
    as_json,
    blocks_of,
    call,
    exchanges,
    expect,
    expect_equal,
)
from loopkit.lessons.clinic.cures import CITIES, THINKING, thinking_in
from loopkit.lessons.toolbox import WEATHER_TOOL, get_weather

CONTINUE = {"role": "user", "content": "Please continue."}
UNCERTAIN = re.compile(
    r"\b(may|might|could) (or \w+ not |already |still |well |not )?have|\bmaybe|\bperhaps|\bpossibl"
    r"|\bunknown|\bunclear|\bunsure|\buncertain|not (known|sure|clear)|\bwhether",
    re.IGNORECASE,
)
DENIAL = re.compile(
    r"(never|not|n't) (been |be )?(ran|run|execut|call|start|happen)|before it (ran|started|could)",
    re.IGNORECASE,
)


def user(content: Any) -> Json:
    return {"role": "user", "content": content}


def assistant(content: Any) -> Json:
    return {"role": "assistant", "content": content}


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def lookup(trial: Trial, count: int = 1) -> list[Json]:
    """A whole turn: the question, the calls, their results and the answer."""
    cities = {f"toolu_{trial.random.getrandbits(40):x}": city for city in trial.random.sample(CITIES, count)}
    results = [
        {"type": "tool_result", "tool_use_id": key, "content": get_weather(city)}
        for key, city in cities.items()
    ]
    return [
        user(f"What is the weather in {' and '.join(cities.values())}?"),
        assistant([call("get_weather", city=city) | {"id": key} for key, city in cities.items()]),
        user(results),
        assistant("That is all I found."),
    ]


def repaired(trial: Trial, name: str, messages: list[Json], *arguments: Any) -> list[Json]:
    passed_in = deepcopy(messages)
    returned = trial.call(name, passed_in, *arguments)
    expect(isinstance(returned, list), f"`{name}` should return a list of messages.")
    expect(passed_in == messages, "You changed the caller's list, or a message in it. Build new ones.")
    return list(returned)


def expect_tail(trial: Trial, turns: list[list[Json]], keep: int, turns_kept: int) -> None:
    messages = [message for turn in turns for message in turn]
    expected = [message for turn in turns[-turns_kept:] for message in turn]
    got = repaired(trial, "trim", messages, keep)
    if got == expected:
        return
    if not got:
        problem = (
            "nothing is left. Keep the newest question and all that follows it, even if that is more than "
            "`keep` messages."
        )
    elif got != messages[-len(got) :]:
        problem = "the list that you returned is not the last messages of the history, unchanged."
    elif blocks_of(got[0], "tool_result"):
        problem = "the history starts with a result whose call was removed. The API answers that with a 400."
    elif got[0]["role"] != "user":
        problem = "the history starts with a reply whose question was removed."
    elif got[0] == CONTINUE:
        problem = "the history starts with the loop's own “Please continue.” That is not a question."
    else:
        problem = (
            "you could have kept more messages."
            if len(got) < len(expected)
            else "too many messages are left."
        )
    raise Mistake(f"With `keep={keep}`, {problem}", expected=expected, got=got)


def cuts_at_a_question(trial: Trial) -> None:
    turns = [lookup(trial), lookup(trial, 2), [user("Hello"), assistant("Hello.")], lookup(trial)[:3]]
    for keep, turns_kept in [(7, 2), (8, 2), (9, 3), (12, 3), (13, 4), (50, 4), (4, 1), (3, 1)]:
        expect_tail(trial, turns, keep, turns_kept)


def knows_a_question_by_its_blocks(trial: Trial) -> None:
    in_blocks, with_note = lookup(trial), lookup(trial)
    in_blocks[0] = user([text(in_blocks[0]["content"])])
    with_note[2]["content"].append(text("Use Celsius."))
    expect_tail(trial, [lookup(trial), in_blocks, [user("Thanks")]], 6, 2)
    expect_tail(trial, [with_note, [user("Thanks")]], 3, 1)
    expect_tail(trial, [lookup(trial)[:3], lookup(trial)], 4, 1)  # The first run failed after its results.


def keeps_a_run_whole(trial: Trial) -> None:
    continued, paused = lookup(trial), lookup(trial)
    continued.insert(3, CONTINUE)
    paused.append(assistant("It is dry too."))
    expect_tail(trial, [lookup(trial), continued], 2, 1)
    expect_tail(trial, [continued, [user("Thanks")]], 3, 1)
    expect_tail(trial, [paused, [user("Thanks")]], 2, 1)


def keeps_the_current_turn(trial: Trial) -> None:
    for keep in (2, 0):
        expect_tail(trial, [lookup(trial), lookup(trial)[:3]], keep, 1)
    expect_equal(repaired(trial, "trim", [], 5), [], "An empty history stays empty.")


def chat_with_thinking(trial: Trial) -> list[Json]:
    """Three questions and their answers. The blocks of the first and the last are the SDK's objects."""
    thought = ThinkingBlock(type="thinking", thinking="", signature="staged")
    redacted = RedactedThinkingBlock(type="redacted_thinking", data="staged")
    answer = TextBlock(type="text", text="It is 4C.")
    replies = [[thought, answer], as_json([thought, answer]), [redacted, answer]]
    return [
        message
        for city, reply in zip(trial.random.sample(CITIES, 3), replies, strict=True)
        for message in (user(f"What is the weather in {city}?"), assistant(reply))
    ]


def removes_thinking_after_a_cut(trial: Trial) -> None:
    messages = chat_with_thinking(trial)
    got = as_json(repaired(trial, "trim", messages, 4))
    for block in thinking_in(got):
        raise Mistake(
            f"A `{block['type']}` block is left after a cut. It is valid only with the messages that came "
            "before it, so the newest models answer with a 400."
        )
    expected = [
        assistant([block for block in message["content"] if block["type"] not in THINKING])
        if message["role"] == "assistant"
        else message
        for message in as_json(messages[2:])
    ]
    expect_equal(got, expected, "Remove only the thinking blocks from the messages that you keep.")


def keeps_thinking_without_a_cut(trial: Trial) -> None:
    messages = chat_with_thinking(trial)
    got = as_json(repaired(trial, "trim", messages, len(messages)))
    expect_equal(
        got, as_json(messages), "Every message fits, so change nothing. The thinking is still valid."
    )


take_home_trim = Exercise(
    name="clinic-trim",
    needs=["trim"],
    checks=[
        Check("`trim` keeps as many questions as fit, each with its replies and results", cuts_at_a_question),
        Check("A question can be a list of blocks, but it holds no result", knows_a_question_by_its_blocks),
        Check("A cut is never in the middle of a run", keeps_a_run_whole),
        Check(
            "The newest question and its messages are kept, even when `keep` is too small",
            keeps_the_current_turn,
        ),
        Check("After a cut, no thinking is left", removes_thinking_after_a_cut),
        Check("With no cut, the thinking stays", keeps_thinking_without_a_cut),
    ],
    hints=[
        "First list the indexes at which a history may start. A message that holds results also has the "
        "role `user`, so the role is not enough.",
        "`content` is a string or a list of blocks. A question is a user message that has no "
        "`tool_result` and is not “Please continue.”",
        "Take the smallest of those indexes that leaves at most `keep` messages. If there is none, take the "
        "largest index.",
        "If that index is above 0, build each kept message again without its thinking blocks. "
        '`dict(block)["type"]` works for dicts and for the objects of the SDK.',
    ],
    solution=Path(__file__).with_name("trim.py"),
)


def contents(messages: list[Json], kind: str) -> list[Json]:
    return [block for message in messages for block in blocks_of(message, kind)]


def expect_uncertain(content: Any) -> None:
    told = content if isinstance(content, str) else " ".join(block.get("text", "") for block in content)
    denies = any(DENIAL.search(part) and not UNCERTAIN.search(part) for part in re.split(r"[.;!]", told))
    expect(
        UNCERTAIN.search(told) and not denies,
        "Say that the tool may have run. A model that believes that the tool did not run may repeat a "
        "payment.",
        expected="Interrupted. This call may have run.",
        got=told,
    )


def expect_closed(trial: Trial, messages: list[Json]) -> None:
    closed = repaired(trial, "close_open_calls", messages)
    client = trial.client()
    try:
        history: list[Any] = [*closed, user("Hello")]
        client.messages.create(model=DEFAULT_MODEL, max_tokens=100, tools=[WEATHER_TOOL], messages=history)
    except BadRequestError:
        raise Mistake(f"The API rejects the repaired history: {exchanges(client)[-1].error}") from None
    before = as_json(messages)
    after = exchanges(client)[-1].messages[:-1]
    for kind in ("tool_use", "text"):
        message = f"The `{kind}` blocks have changed. Add the missing results, and leave the rest as it is."
        expect_equal(contents(after, kind), contents(before, kind), message)
    expect_equal(
        [message for message in after if message["role"] == "assistant"],
        [message for message in before if message["role"] == "assistant"],
        "An assistant's message has changed. Results go in a user message.",
    )
    real, results = contents(before, "tool_result"), contents(after, "tool_result")
    expect(all(result in results for result in real), "A real result was lost or overwritten.")
    expect(
        all(result.get("is_error") for result in results if result not in real),
        "A result that you added lacks `is_error`, so the model will think that the call worked.",
    )
    for result in results:
        if result not in real:
            expect_uncertain(result["content"])
    expect(
        sum(bool(blocks_of(message, "tool_result")) for message in after)
        == sum(bool(blocks_of(message, "tool_use")) for message in after),
        "The results of one reply are spread over several messages. Put them all in one message.",
    )
    again = repaired(trial, "close_open_calls", closed)
    expect_equal(again, closed, "`close_open_calls` changed a history that it had already repaired.")


def closes_the_last_call(trial: Trial) -> None:
    expect_closed(trial, lookup(trial, 2)[:2])


def closes_an_old_call(trial: Trial) -> None:
    expect_closed(trial, [*lookup(trial)[:2], *lookup(trial)])
    question, calls, _, answer = lookup(trial)
    expect_closed(trial, [question, calls, answer])


def closes_half_a_batch(trial: Trial) -> None:
    question, calls, results, _ = lookup(trial, 3)
    expect_closed(trial, [question, calls, user([trial.random.choice(results["content"])])])


def reads_sdk_blocks(trial: Trial) -> None:
    question, calls, _, _ = lookup(trial)
    expect_closed(trial, [question, assistant([ToolUseBlock(**block) for block in calls["content"]])])


def leaves_a_sound_history(trial: Trial) -> None:
    paused = {
        "type": "server_tool_use",
        "id": "srvtoolu_1",
        "name": "web_search",
        "input": {"query": "tides"},
    }
    for sound, message in [
        ([], "An empty history stays empty."),
        (lookup(trial, 2), "Nothing was open, so nothing should change."),
        (
            [user("Search for tides."), assistant([paused])],
            "The server finishes an open `server_tool_use` itself, so add no result for it.",
        ),
    ]:
        expect_equal(repaired(trial, "close_open_calls", sound), sound, message)


take_home_close = Exercise(
    name="clinic-close-open-calls",
    needs=["close_open_calls"],
    checks=[
        Check("Calls at the very end are answered", closes_the_last_call),
        Check("A call in the middle of a chat is answered", closes_an_old_call),
        Check("If only some calls of a reply have results, those results are kept", closes_half_a_batch),
        Check("Blocks may be the SDK's objects", reads_sdk_blocks),
        Check("A valid history is not changed", leaves_a_sound_history),
    ],
    hints=[
        "Write a helper that gives any message's content as a list of dicts. `dict(block)` works for dicts "
        "and for the SDK's objects.",
        "Collect every `tool_use_id` first. A `tool_use` block whose id is not among them is open.",
        "Go through the messages, and keep a list of the missing results. If the next message is the "
        "user's, put the missing results at the start of that message. If the next message is the "
        "assistant's, or there is no next message, put them in a new user message.",
    ],
    solution=Path(__file__).with_name("close_open_calls.py"),
)
