import json
from contextlib import suppress

import anthropic
from hypothesis import given
from hypothesis import strategies as st

from loopkit import MODEL, exchanges, scenarios, simulate, transcript
from loopkit.client.log import Exchange
from loopkit.lessons.toolbox import WEATHER_TOOL
from loopkit.primm.views.transcript_layout import lay_out

QUESTION = {"role": "user", "content": "What is the weather in Oslo and Lima?"}


def send(client, messages):
    with suppress(anthropic.APIError):
        return client.messages.create(model=MODEL, max_tokens=300, tools=[WEATHER_TOOL], messages=messages)


def result(call_id, content="3C"):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}


def test_a_run_shows_calls_joined_to_results_with_tokens_and_cost():
    client = simulate()
    reply = send(client, [QUESTION])
    results = [result(block.id, "<script>") for block in reply.content if block.type == "tool_use"]
    send(client, [QUESTION, reply.to_param(), {"role": "user", "content": results[::-1]}])
    view = transcript(client)
    assert view.html.count('class="lk-wire"') == 2
    assert "<script>" not in view.html
    total = sum(exchange.usage["input_tokens"] for exchange in exchanges(client))
    for part in (
        "simulated",
        "stop_reason: tool_use",
        "stop_reason: end_turn",
        f"2 requests: {total:,} tokens in",
    ):
        assert part in repr(view)


def test_a_400_marks_the_block_as_sent_though_the_api_counts_merged_turns():
    client = simulate()
    send(client, [QUESTION, {"role": "user", "content": [result("toolu_1")]}])
    text = repr(transcript(client))
    assert "messages.0.content.1" in text
    assert "1 user tool_result toolu_1 ✗ at fault ! no call" in text
    assert text.count("at fault") == 1


def test_a_repeated_result_is_not_said_to_lack_its_call():
    reply = send(simulate(), [QUESTION])
    results = [result(block.id) for block in reply.content if block.type == "tool_use"]
    text = repr(transcript([QUESTION, reply.to_param(), {"role": "user", "content": [*results, results[0]]}]))
    assert text.count("! repeated result") == 1
    assert "no call" not in text


def test_a_retry_is_not_drawn_as_if_it_added_a_message():
    client = simulate(scenarios.normal(), scenarios.overloaded())
    reply = send(client, [QUESTION])
    results = [result(block.id) for block in reply.content if block.type == "tool_use"]
    send(client, [QUESTION, reply.to_param(), {"role": "user", "content": results}])
    before, retry = repr(transcript(client)).split("Request 3")
    assert "sent again as before, then" in before and "The same messages" not in before
    assert "The same messages" in retry and "sent again as before, then" not in retry


def test_staged_errors_waits_and_streams_are_shown():
    client = simulate(scenarios.rate_limit(7), scenarios.dropped_connection())
    with client.messages.stream(
        model=MODEL, max_tokens=99, tools=[WEATHER_TOOL], messages=[QUESTION]
    ) as stream:
        stream.until_done()
    for part in (
        "✗ 429",
        "staged: rate_limit",
        "waits for 7.0 s",
        "connection dropped",
        '{"city": "Oslo"}',
    ):
        assert part in repr(transcript(client))


def test_a_long_history_stays_short_and_keeps_the_fault_in_view():
    messages = [{"role": ("user", "assistant")[n % 2], "content": f"Message {n}"} for n in range(2001)]
    messages[1000]["content"] = [result("toolu_lost")]
    client = simulate()
    send(client, messages)
    text = repr(transcript(client))
    assert "toolu_lost ✗ at fault" in text
    assert "996 messages not shown" in text
    assert len(text) < 2000


def test_an_unanswered_call_is_flagged():
    call = {"type": "tool_use", "id": "a", "name": "f", "input": {}}
    assert lay_out([{"role": "assistant", "content": [call]}], [0]).rows[0].warning == "no result"


KEYS = st.sampled_from(
    ["role", "content", "type", "id", "tool_use_id", "text", "name", "input", "messages", "tools"]
)
LEAVES = st.none() | st.integers() | st.sampled_from(["<x>", "user", "text", "tool_use", "tool_result"])
JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)


@given(st.lists(JSON, min_size=1, max_size=3), JSON)
def test_any_request_can_be_drawn_as_text(messages, tools):
    sent = json.dumps({"model": MODEL, "max_tokens": 1, "messages": messages, "tools": tools}).encode()
    for view in (transcript(messages), transcript([Exchange(sent, b"{}", 400)])):
        assert "<x>" not in view.html
        assert "lk-block" in view.html
