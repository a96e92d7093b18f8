"""The staged replies and saved chats of the questions. In a cell, they would give an answer away."""

from collections.abc import Callable, Mapping
from typing import Any

from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Json,
    Scenario,
    blocks_of,
    call,
    normal,
    quiet_end_turn,
    refusal,
    say,
    search,
    simulate,
    thinking,
)
from loopkit.lessons.toolbox import ORDER_TOOLS, WEB_SEARCH

LOOKUP = call("get_order", order_id="A-104")
RUNS = [
    [say(LOOKUP), say("Your refund is on its way. Case closed.")],
    [say("One more check.", LOOKUP), say("It is too late for a refund.")],
    [say("I will read the law.", search("refund law", finished=False)), say("Refunded. Case closed.")],
]


def try_rules(rules: Mapping[str, Callable[[Message], object]]) -> dict[str, list[bool]]:
    """For each rule and each of three runs: does the rule first hold at the run's answer?"""
    client = simulate(*(scenario for run in RUNS for scenario in run))
    request: Any = {"model": DEFAULT_MODEL, "max_tokens": 200, "tools": [WEB_SEARCH, *ORDER_TOOLS]}
    request["messages"] = [{"role": "user", "content": "Refund order A-104."}]
    runs = [[client.messages.create(**request) for _ in run] for run in RUNS]
    print("The runs:", *([reply.stop_reason for reply in run] for run in runs))
    print("True means that the rule ended that run at its answer.")
    return {
        name: [[bool(stops(reply)) for reply in run] == [False, True] for run in runs]
        for name, stops in rules.items()
    }


def lookups(*order_ids: str) -> list[Json]:
    """A question, and a reply with one call for each order. A call has the id of its order."""
    calls = [call("get_order", order_id=each) | {"id": each} for each in order_ids]
    return [
        {"role": "user", "content": f"Who placed order {' and '.join(order_ids)}?"},
        {"role": "assistant", "content": calls},
    ]


def saved_chat(model: str, system: str) -> list[Json]:
    """Two answered questions and a new one. The thinking blocks are signed for this system prompt."""
    messages: list[Any] = []
    for question in ("Hello", "My name is Ada."):
        messages.append({"role": "user", "content": question})
        client = simulate(say(thinking(""), "Welcome."))
        reply = client.messages.create(model=model, max_tokens=500, system=system, messages=messages)
        messages.append({"role": "assistant", "content": reply.to_dict()["content"]})
    return [*messages, {"role": "user", "content": "What is my name?"}]


def without(kind: str, messages: list[Json]) -> list[Json]:
    """The messages, with every block of this type removed from the assistant's turns."""
    return [
        message | {"content": [block for block in blocks_of(message) if block["type"] != kind]}
        if message["role"] == "assistant"
        else message
        for message in messages
    ]


def _quiet_after_trailing_text(request: Json) -> Json:
    kinds = [block["type"] for block in blocks_of(request["messages"][-1])]
    return (quiet_end_turn() if "tool_result" in kinds and kinds[-1] == "text" else normal()).respond(request)


production_model = Scenario("quiet_after_trailing_text", _quiet_after_trailing_text)
search_and_lookup = say(search("refund law"), call("get_order", order_id="A-1"))
nightly_replies = (
    say("Invoice 1: 40 euros."),
    refusal(),
    say("Invoice 3: 75 euros."),
    refusal("Invoice 4: 1"),
)
