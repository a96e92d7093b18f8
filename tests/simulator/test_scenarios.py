"""Staged outcomes."""

import pytest

from loopkit.simulator import scenarios
from loopkit.simulator.count import input_tokens
from loopkit.simulator.reply import reply
from loopkit.simulator.scenarios import call, say, search, thinking
from loopkit.simulator.wire import ApiError, ConnectionDropped

SEARCH = {"type": "web_search_20250305", "name": "web_search"}
PING = {"name": "ping", "input_schema": {"type": "object"}}


def request(question="Hello", *later, **fields):
    messages = [{"role": "user", "content": question}, *later]
    return {"model": "claude-haiku-4-5", "max_tokens": 1000, "messages": messages} | fields


def kinds(body):
    return [block["type"] for block in body["content"]]


def test_staged_blocks_get_ids_a_signature_and_true_usage():
    body = say(thinking("Hm."), "One moment.", call("ping", name="a"), call("ping", name="b")).respond(
        request()
    )
    assert (kinds(body), body["stop_reason"]) == (["thinking", "text", "tool_use", "tool_use"], "tool_use")
    assert body["content"][0]["signature"]
    assert body["content"][2]["id"] != body["content"][3]["id"]
    assert body["usage"]["input_tokens"] == input_tokens(request())


def test_a_staged_reply_is_still_shaped():
    staged = say("alpha beta gamma delta epsilon", stop_reason="end_turn")
    assert staged.respond(request(stop_sequences=["beta"]))["stop_reason"] == "stop_sequence"
    assert staged.respond(request(max_tokens=4))["stop_reason"] == "max_tokens"
    assert kinds(staged.respond(request(tools=[PING], tool_choice={"type": "any"}))) == ["tool_use"]


def test_the_reply_after_an_open_search_begins_with_its_result():
    paused = say(search("tides"), search("bees", finished=False)).respond(request(tools=[SEARCH]))
    resumed = say("Done.").respond(request("Hello", {"role": "assistant", "content": paused["content"]}))
    assert (paused["stop_reason"], resumed["stop_reason"]) == ("pause_turn", "end_turn")
    assert resumed["content"][0]["tool_use_id"] == paused["content"][-1]["id"]


def test_a_refusal_counts_only_what_was_written():
    early = scenarios.refusal(category=None).respond(request(tools=[PING], tool_choice={"type": "any"}))
    assert (early["content"], early["usage"]["output_tokens"], early["stop_details"]["category"]) == (
        [],
        0,
        None,
    )
    late = scenarios.refusal("Sure, first").respond(request())
    assert (late["stop_reason"], late["stop_details"]["category"]) == ("refusal", "general_harms")
    assert late["usage"]["output_tokens"] > 0


@pytest.mark.parametrize(
    ("name", "stop_reason", "blocks"),
    [
        ("normal", "end_turn", 1),
        ("quiet_end_turn", "end_turn", 0),
        ("future_stop_reason", "budget_exhausted", 1),
        ("schema_failure", "schema_enforcement_failed", 1),
    ],
)
def test_named_endings(name, stop_reason, blocks):
    scenario = scenarios.NAMED[name]()
    body = scenario.respond(request())
    assert (scenario.name, body["stop_reason"], len(body["content"])) == (name, stop_reason, blocks)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("rate_limit", 429),
        ("overloaded", 529),
        ("server_error", 500),
        ("bad_request", 400),
        ("bad_key", 401),
        ("spend_limit", 400),
        ("payment_required", 402),
    ],
)
def test_named_errors(name, status):
    with pytest.raises(ApiError) as caught:
        scenarios.NAMED[name]().respond(request())
    assert caught.value.status == status


def test_a_rate_limit_says_how_long_to_wait_and_a_drop_says_nothing():
    with pytest.raises(ApiError) as caught:
        scenarios.rate_limit(retry_after=7).respond(request())
    assert caught.value.headers["retry-after"] == "7"
    with pytest.raises(ConnectionDropped):
        scenarios.dropped_connection().respond(request())


def test_a_small_window_cuts_at_the_same_place_whatever_max_tokens_is():
    window = scenarios.small_window(60)
    first, second = (window.respond(request("Count from 1 to 200", max_tokens=limit)) for limit in (100, 200))
    assert (first["stop_reason"], first["content"]) == ("model_context_window_exceeded", second["content"])
    assert first["usage"]["input_tokens"] + first["usage"]["output_tokens"] == 60
    assert window.respond(request("Count from 1 to 200", max_tokens=10))["stop_reason"] == "max_tokens"
    with pytest.raises(ApiError, match="> 60 maximum"):
        window.respond(request("word " * 60))


def test_pause_after_lowers_the_servers_limit():
    three = request("Search for tides, bees and comets", tools=[SEARCH])
    body = scenarios.pause_after(2).respond(three)
    assert (body["stop_reason"], body["usage"]["server_tool_use"]["web_search_requests"]) == ("pause_turn", 2)
    assert reply(three)["stop_reason"] == "end_turn"


def test_a_staged_refusal_stays_one_when_calls_are_forbidden():
    body = scenarios.refusal("Sure.", call("ping")).respond(
        request(tools=[PING], tool_choice={"type": "none"})
    )
    assert (kinds(body), body["stop_reason"], body["stop_details"]["type"]) == (
        ["text"],
        "refusal",
        "refusal",
    )
