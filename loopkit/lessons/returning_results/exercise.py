from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anthropic import BadRequestError, BaseModel
from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Block,
    Check,
    Exchange,
    Exercise,
    Json,
    Mistake,
    Trial,
    blocks_of,
    call,
    exchanges,
    expect,
    expect_equal,
    recording,
    say,
    text_of,
    thinking,
)
from loopkit.lessons.toolbox import ORDER_TOOLS

# What a block says. Other fields come and go with the way it is copied, and change nothing.
SUBSTANCE = ("type", "text", "thinking", "signature", "id", "name", "input")
HANDLER_OUTPUT = "A result's `content` should be the string that the handler returned for that call."


@dataclass(frozen=True)
class Round:
    """A reply, and the request that the learner's two messages made of it."""

    received: list[Json]
    follow_up: Exchange
    runs: list[str]
    stamp: int  # in every handler's output, so that no result can be made up


def play(trial: Trial, *blocks: Block) -> Round:
    client, stamp = trial.client(say(*blocks)), trial.random.randrange(1000, 9999)
    runs: list[str] = []

    def handler_for(name: str) -> Callable[..., str]:
        def run(*positional: Any, **arguments: Any) -> str:
            expect(not positional, "Pass a call's `input` as keyword arguments: `handler(**call.input)`.")
            runs.append(output(name, arguments, stamp))
            return runs[-1]

        return run

    handlers = {tool["name"]: handler_for(tool["name"]) for tool in ORDER_TOOLS}
    settings: dict[str, Any] = {"model": DEFAULT_MODEL, "max_tokens": 500, "tools": ORDER_TOOLS}
    question: Any = {"role": "user", "content": f"Look into ticket {trial.random.randrange(1000, 9999)}."}
    response = client.messages.create(messages=[question], **settings)
    with recording() as sent:
        returned = trial.call("answer_calls", response, handlers)
    trial.logs.append(sent)
    expect(not sent, "`answer_calls` sent a request. It should only build the two messages.")
    check_shape(returned)
    try:
        with suppress(BadRequestError):
            client.messages.create(messages=[question, *returned], **settings)
    except TypeError as error:
        raise Mistake(f"The SDK cannot send your messages: {error}. {HANDLER_OUTPUT}") from None
    asked, follow_up = exchanges(client)
    return Round(asked.response["content"], follow_up, runs, stamp)


def check_shape(returned: Any) -> None:
    two_messages = "Return a list of two messages, each a dict with a `role` and a `content`."
    expect(isinstance(returned, list | tuple), two_messages)
    for message in returned:
        expect(not isinstance(message, Message), f"The whole response is not a message. {two_messages}")
        expect(isinstance(message, dict) and message.keys() >= {"role", "content"}, two_messages)
        expect(message["role"] != "tool", "Results go in a user message. This API has no `tool` role.")
        content, place = message["content"], f"The `content` of your {message['role']} message"
        expect(not isinstance(content, Message), f"{place} is the whole response. Use `response.content`.")
        expect(
            not isinstance(content, dict | BaseModel),
            f"{place} is a single block. It must be a list of blocks, even when there is only one.",
        )
        expect(
            isinstance(content, Iterable) and not isinstance(content, str),
            f"{place} is a `{type(content).__name__}`. It must be a list of blocks.",
        )
        if isinstance(content, list | tuple):
            expect(
                not any(isinstance(block, list | tuple) for block in content),
                f"{place} is a list inside a list. Remove the outer brackets.",
            )
            expect(
                all(
                    isinstance(block, dict | BaseModel) and not isinstance(block, Message)
                    for block in content
                ),
                f"{place} holds something that is not a block, such as a string or the whole response.",
            )


def output(name: str, arguments: Json, stamp: int) -> str:
    return f"{name} found {arguments} in file {stamp}"


def check_roles(played: Round) -> None:
    roles = [message.get("role") for message in played.follow_up.messages[1:]]
    expect(roles.count("user") < 2 or "assistant" not in roles, "Put all the results in one user message.")
    expect_equal(roles, ["assistant", "user"], "Return the assistant's turn, then one message of results.")


def check_rule_one(played: Round) -> None:
    sent = blocks_of(played.follow_up.messages[1])
    kinds, due = [block.get("type") for block in sent], [block["type"] for block in played.received]
    compared = {"expected": due, "got": kinds}
    expect(
        kinds.count("tool_use") >= due.count("tool_use"),
        "The assistant message has lost a call. Send back all of `response.content`.",
        **compared,
    )
    expect(len(kinds) >= len(due), "The assistant message must keep its thinking and text too.", **compared)
    expect_equal(
        substance(sent), substance(played.received), "The blocks must go back unchanged and in order."
    )


def substance(blocks: list[Json]) -> list[Json]:
    return [{name: block[name] for name in SUBSTANCE if name in block} for block in blocks]


def check_rule_two(played: Round) -> None:
    sent = blocks_of(played.follow_up.messages[2])
    calls = {block["id"]: block for block in played.received if block["type"] == "tool_use"}
    expect(
        all(block.get("type") == "tool_result" for block in sent),
        'Every block in the second message needs `"type": "tool_result"`. Add nothing else.',
    )
    ids = sorted(str(block.get("tool_use_id")) for block in sent)
    expect(len(ids) == len(calls), "Each call needs exactly one result.", expected=sorted(calls), got=ids)
    expect_equal(ids, sorted(calls), "Each result needs the `id` of its call, under the key `tool_use_id`.")
    due = {call_id: output(block["name"], block["input"], played.stamp) for call_id, block in calls.items()}
    for result in sent:
        content = result.get("content")
        is_text_blocks = isinstance(content, list) and all(isinstance(block, dict) for block in content)
        said = text_of(content, "") if is_text_blocks else content
        expect_equal(said, due[result["tool_use_id"]], HANDLER_OUTPUT)
        expect(not result.get("is_error"), "The tool worked, so its result should not have `is_error` set.")
    expect_equal(sorted(played.runs), sorted(due.values()), "Each call should run exactly once.")


def check_round(trial: Trial, *blocks: Block) -> None:
    played = play(trial, *blocks)
    for check in (check_roles, check_rule_one, check_rule_two):
        check(played)
    expect(not played.follow_up.error, f"The API rejected your messages: {played.follow_up.error}")


def orders(trial: Trial, count: int) -> list[Block]:
    return [
        call("get_order", order_id=f"A-{number}") for number in trial.random.sample(range(100, 999), count)
    ]


def one_call(trial: Trial) -> None:
    check_round(trial, *orders(trial, 1))


def thinking_and_text(trial: Trial) -> None:
    check_round(trial, thinking("The order will say."), "I will look that up.", *orders(trial, 1))


def several_calls(trial: Trial) -> None:
    depot = call("get_depot", depot_id=f"D-{trial.random.randrange(1, 9)}")
    check_round(trial, "Three things to check.", depot, *orders(trial, 2))


make = Exercise(
    name="06-returning-results",
    needs=["answer_calls"],
    checks=[
        Check("One call is answered", one_call),
        Check("Thinking and text go back with the call", thinking_and_text),
        Check("Three calls to two tools get three results", several_calls),
    ],
    hints=[
        "The content of the first message is `response.content`, unchanged.",
        "For each block of type `tool_use`, `handlers[block.name](**block.input)` runs the tool.",
        "Build one `tool_result` dict for each call, and put that whole list in one user message.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
