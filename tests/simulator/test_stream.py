import json

import pytest
from doctor.histories import BUDGET, SEARCH, request

import loopkit
from loopkit.simulator import scenarios
from loopkit.simulator.api import Simulator

LONG_CALL = scenarios.call("get_tide", port="Saint-Jean-de-Luz, in the Pyrénées-Atlantiques " * 9)


def events(scenario, **fields):
    body = json.dumps(request(stream=True, **fields)).encode()
    response = Simulator([scenario]).handle("POST", "/v1/messages", {}, body)
    assert response.headers["content-type"].startswith("text/event-stream")
    return [json.loads(line[6:]) for line in response.body.splitlines() if line.startswith(b"data: ")]


def test_events_come_in_the_apis_order():
    streamed = events(scenarios.say("Checking.", scenarios.call("get_tide", port="Brest")))
    assert [event["type"].removeprefix("content_block_") for event in streamed] == [
        "message_start",
        *("start", "ping", "delta", "stop"),
        *("start", "delta", "delta", "stop"),
        *("message_delta", "message_stop"),
    ]
    assert streamed[0]["message"]["stop_reason"] is None
    assert streamed[6]["delta"] == {"type": "input_json_delta", "partial_json": ""}


def test_a_call_that_is_cut_off_never_closes():
    streamed = events(scenarios.say(LONG_CALL), max_tokens=40)
    assert streamed[1]["content_block"]["type"] == "tool_use"
    assert streamed[-2]["delta"]["stop_reason"] == "max_tokens"
    assert "content_block_stop" not in [event["type"] for event in streamed]


@pytest.mark.parametrize(
    ("scenario", "fields"),
    [
        (
            scenarios.say(scenarios.thinking("The tide table will know. " * 4), LONG_CALL),
            {"thinking": BUDGET},
        ),
        (scenarios.say(scenarios.search("tides at Brest"), "At six."), {"tools": [SEARCH]}),
        (scenarios.say(LONG_CALL), {"max_tokens": 40}),
        (scenarios.say("At six. END At seven."), {"stop_sequences": ["END"]}),
        (scenarios.refusal(), {}),
    ],
)
def test_the_sdk_rebuilds_the_unstreamed_reply(scenario, fields):
    client = loopkit.simulate(then=scenario)
    with client.messages.stream(**request(**fields)) as stream:
        streamed = stream.get_final_message()
    whole = client.messages.create(**request(**fields))
    assert streamed.to_dict(exclude_none=True) == whole.to_dict(exclude_none=True)


def test_a_stream_can_fail_after_the_whole_of_a_call():
    streamed = events(scenarios.stream_ends_early(LONG_CALL, whole=True))
    pieces = [event["delta"]["partial_json"] for event in streamed if "delta" in event]
    assert json.loads("".join(pieces)) == LONG_CALL["input"]
    assert streamed[-1]["type"] == "content_block_delta"


def test_an_empty_stream_has_no_event_and_the_sdk_has_no_message_for_it():
    with loopkit.simulate(scenarios.stream_empty()).messages.stream(**request()) as stream:
        assert stream.response.status_code == 200
        assert list(stream) == []
        with pytest.raises(AssertionError):
            stream.get_final_message()


def test_without_a_stream_the_failure_is_one_that_the_sdk_retries():
    client = loopkit.simulate(scenarios.stream_error(), scenarios.stream_ends_early())
    client.messages.create(**request())
    assert [exchange.status for exchange in loopkit.exchanges(client)] == [529, None, 200]
