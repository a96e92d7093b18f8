from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anthropic import BadRequestError

from loopkit.kit import (
    DEFAULT_MODEL,
    Block,
    Check,
    Exchange,
    Exercise,
    Json,
    Trial,
    blocks_of,
    call,
    exchanges,
    expect,
    expect_equal,
    say,
    text_of,
    thinking,
)
from loopkit.lessons.toolbox import ORDER_TOOLS

# What a block says. Other fields come and go with the way it is copied, and change nothing.
SUBSTANCE = ("type", "text", "thinking", "signature", "id", "name", "input")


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

    def run(name: str, argument: Any) -> str:
        expect(
            isinstance(argument, str), "Pass a call's `input` as keyword arguments: `handler(**call.input)`."
        )
        runs.append(argument)
        return output(name, argument, stamp)

    handlers = {
        "get_order": lambda order_id: run("get_order", order_id),
        "get_depot": lambda depot_id: run("get_depot", depot_id),
    }
    settings: dict[str, Any] = {"model": DEFAULT_MODEL, "max_tokens": 500, "tools": ORDER_TOOLS}
    question: Any = {"role": "user", "content": f"Look into ticket {trial.random.randrange(1000, 9999)}."}
    response = client.messages.create(messages=[question], **settings)
    returned = trial.call("answer_calls", response, handlers)
    is_list = isinstance(returned, list | tuple) and all(isinstance(each, dict) for each in returned)
    expect(is_list, "Return a list of two messages, each a dict with a `role` and `content`.")
    with suppress(BadRequestError):
        client.messages.create(messages=[question, *returned], **settings)
    asked, follow_up = exchanges(client)
    return Round(asked.response["content"], follow_up, runs, stamp)


def output(name: str, argument: str, stamp: int) -> str:
    return f"{name} found {argument} in file {stamp}"


def check_roles(played: Round) -> None:
    roles = [message.get("role") for message in played.follow_up.messages[1:]]
    expect("tool" not in roles, "Results travel in a user message here. This API has no `tool` role.")
    expect_equal(roles, ["assistant", "user"], "Return the assistant's turn, then one message of results.")


def check_rule_one(played: Round) -> None:
    sent = blocks_of(played.follow_up.messages[1])
    kinds, due = [block.get("type") for block in sent], [block["type"] for block in played.received]
    compared = {"expected": due, "got": kinds}
    expect(
        kinds.count("tool_use") >= due.count("tool_use"),
        "Your result points at a call that you removed.",
        **compared,
    )
    expect(len(kinds) >= len(due), "Thinking and text must go back too.", **compared)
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
        "The second message should hold `tool_result` blocks and nothing else, whatever the API accepts.",
    )
    ids = sorted(str(block.get("tool_use_id")) for block in sent)
    expect_equal(ids, sorted(calls), "Each call needs one result, with the call's id as its `tool_use_id`.")
    arguments = {call_id: next(iter(block["input"].values())) for call_id, block in calls.items()}
    for result in sent:
        call_id = result["tool_use_id"]
        said = text_of(result.get("content"), "")
        due = output(calls[call_id]["name"], arguments[call_id], played.stamp)
        expect_equal(said, due, "A result's `content` should be what the handler returned for that call.")
    expect_equal(sorted(played.runs), sorted(arguments.values()), "Each call should run exactly once.")


def check_round(trial: Trial, *blocks: Block) -> None:
    played = play(trial, *blocks)
    for check in (check_roles, check_rule_one, check_rule_two):
        check(played)
    expect(not played.follow_up.error, f"The API rejected the follow-up: {played.follow_up.error}")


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
        "The first message needs no work: its content is `response.content`, just as it is.",
        "For each block of type `tool_use`, `handlers[block.name](**block.input)` runs the tool.",
        "Build one dict like `result` above for each call, and put that whole list in one user message.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
