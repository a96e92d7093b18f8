import json
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import anthropic
import pytest
from doctor.histories import ASK, BUDGET, SEARCH, assistant, call, request
from pydantic import BaseModel

import loopkit
from loopkit.simulator import scenarios
from loopkit.simulator.api import Simulator
from loopkit.simulator.scenarios import Scenario
from loopkit.simulator.wire import MAX_BODY_BYTES


def post(simulator, body):
    return simulator.handle("POST", "/v1/messages", {}, json.dumps(body).encode())


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/v1/chat/completions", b"{}", 404, "/v1/chat/completions is not simulated"),
        ("GET", "/v1/messages", b"", 405, "Method Not Allowed"),
        ("POST", "/v1/messages", b"", 400, "not valid JSON"),
        ("POST", "/v1/messages", b"\xff\xfe", 400, "not valid JSON"),
        ("POST", "/v1/messages", b'{"max_tokens": NaN}', 400, "not valid JSON"),
        ("POST", "/v1/messages", b'{"system": "\\ud83d cut"}', 400, "no low surrogate"),
        ("POST", "/v1/messages", b"[]", 400, "JSON object"),
        pytest.param("POST", "/v1/messages", b"[" * 100_000, 400, "recursion limit", id="deep"),
        pytest.param("POST", "/v1/messages", bytes(MAX_BODY_BYTES + 1), 413, "maximum allowed", id="large"),
    ],
)
def test_refusals_are_in_the_apis_format(method, path, body, status, words):
    response = Simulator().handle(method, path, {}, body)
    envelope = json.loads(response.body)
    assert (response.status, envelope["type"]) == (status, "error")
    assert words in envelope["error"]["message"]
    assert envelope["request_id"] == response.headers["request-id"]
    assert response.headers["x-should-retry"] == "false"
    assert response.headers["loopkit-simulated"] == "true"


def test_only_a_valid_request_for_a_message_takes_a_scenario():
    client = loopkit.simulate(scenarios.refusal())
    with pytest.raises(anthropic.BadRequestError):
        client.messages.create(**request(assistant(call())))
    client.messages.count_tokens(model=loopkit.MODEL, messages=request()["messages"])
    assert [client.messages.create(**request()).stop_reason for _ in "12"] == ["refusal", "tool_use"]


def test_staged_answers_are_labelled_and_then_takes_over():
    simulator = Simulator([scenarios.overloaded(), scenarios.normal()], then=scenarios.refusal())
    responses = [post(simulator, request()) for _ in range(4)]
    assert [response.status for response in responses] == [529, 200, 200, 200]
    labels = ["overloaded", None, "refusal", "refusal"]
    assert [response.scenario for response in responses] == labels
    assert [response.headers.get("loopkit-scenario") for response in responses] == labels


def test_threads_each_take_a_different_scenario():
    simulator = Simulator(Scenario(str(n), scenarios.normal().respond) for n in range(200))
    with ThreadPoolExecutor(8) as pool:
        taken = pool.map(lambda _: post(simulator, request()).scenario, range(200))
    assert sorted(map(int, taken)) == list(range(200))


def test_a_crash_is_owned_up_to_and_is_no_500(caplog):
    response = post(Simulator([Scenario("broken", lambda request: 1 / 0)]), request())
    assert response.status == 400
    assert b"a bug in loopkit" in response.body
    assert "ZeroDivisionError" in caplog.text


def test_the_sdks_version_header_rules_out_temperature():
    with pytest.raises(anthropic.BadRequestError, match="temperature"):
        loopkit.simulate().messages.create(**request(), extra_body={"temperature": 0.5})


def test_counting_refuses_a_server_tool():
    with pytest.raises(anthropic.BadRequestError, match="count_tokens"):
        loopkit.simulate().messages.count_tokens(model=loopkit.MODEL, messages=[ASK], tools=[SEARCH])


def test_interleaved_thinking_may_have_a_budget_over_max_tokens():
    body = request(model="claude-sonnet-4-6", thinking=BUDGET, max_tokens=500)
    assert loopkit.simulate().beta.messages.create(**body, betas=["interleaved-thinking-2025-05-14"]).content


@pytest.mark.parametrize("mistake", [scenarios.overloaded, "overloaded"])
def test_what_is_not_a_scenario_is_refused_at_once(mistake):
    for stage in (lambda: loopkit.simulate(mistake), lambda: loopkit.simulate(then=mistake)):
        with pytest.raises(TypeError, match=r"scenarios\.overloaded\(\)"):
            stage()


def test_parse_returns_the_pydantic_model():
    class Visit(BaseModel):
        port: Literal["Brest", "Calais"]

    reply = loopkit.simulate().messages.parse(**request(tools=[]), output_format=Visit)
    assert reply.parsed_output == Visit(port="Brest")
