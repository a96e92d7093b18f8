"""A simulator that has seen a history before answers exactly as a fresh one does."""

import json

import pytest
from doctor.histories import SEARCH, TIDES, assistant, call, found, result, search, text, thinking, user
from hypothesis import given, settings
from hypothesis import strategies as st

from loopkit.simulator import api
from loopkit.simulator.api import Simulator

MARKED = text("Remember this.", cache_control={"type": "ephemeral"})
START = [user("My name is Zoë. " + "la " * 700), assistant("Noted."), user("When is high tide at Brest?")]
ADDITIONS = [
    [assistant(call("a")), user(result("a", "06:12"))],
    [assistant(call("a"), call("b")), user(result("a", "06:12")), user(result("b", [text("07:00")]))],
    [assistant("It is at six."), user("What is my name?")],
    [assistant(thinking(), call("c")), user(result("c", "No", is_error=True))],
    [assistant("Yes."), user(MARKED, MARKED)],
    [assistant(search(), call("d")), user(result("d", "06:12"))],
    [assistant(found(), "Found it."), user("Thanks.")],
    [assistant(call("e")), user(result("e", "Started", status="running"))],
    [assistant("Waiting."), user(result("e", "Done"))],
    [assistant(call("f"))],
    [user(result("a", "06:12"))],
    [user("")],
    [assistant("Ends in a space ")],
    [{"role": "system", "content": "Be brief."}],
    [{"role": "assistant", "content": 5}],
]


def body_of(messages, **more):
    request = {"max_tokens": 99, "messages": messages, "model": "claude-haiku-4-5", "tools": [TIDES, SEARCH]}
    return json.dumps(request | more, separators=(",", ":"), ensure_ascii=False).encode()


def answer(simulator, body):
    response = simulator.handle("POST", "/v1/messages", {}, body)
    return response.status, json.loads(response.body) | {"request_id": None}


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(ADDITIONS[:3] * 3 + ADDITIONS)), max_size=8))
def test_any_run_of_requests_gets_the_answers_of_fresh_simulators(steps):
    simulator, accepted = Simulator(), START
    for dropped, addition in steps:
        messages = accepted[: max(len(accepted) - dropped // 2 * 2, 1)] + addition
        expected = answer(Simulator(), body_of(messages))
        assert answer(simulator, body_of(messages)) == expected
        accepted = messages if expected[0] == 200 else accepted


@pytest.mark.parametrize(
    "spoil",
    [
        lambda body: body[:-1] + b',"messages":[{"role":"assistant","content":"Hi"}]}',
        lambda body: body[:-1] + b',"\\u006dessages":[{"role":"assistant","content":"Hi"}]}',
        lambda body: body[: body.rindex(b'{"role":"assistant"')] + b'],"model":"claude-haiku-4-5"}',
        lambda body: body[:-9],
    ],
)
def test_a_body_that_only_starts_the_same_is_read_whole(spoil):
    simulator, body = Simulator(), body_of(START + ADDITIONS[0])
    answer(simulator, body)
    assert answer(simulator, spoil(body)) == answer(Simulator(), spoil(body))


def test_a_growing_history_is_read_only_once(monkeypatch):
    sizes, parse = [], api.from_json
    monkeypatch.setattr(api, "from_json", lambda body, **how: sizes.append(len(body)) or parse(body, **how))
    simulator = Simulator()
    for rounds in range(1, 30):
        assert answer(simulator, body_of(START + ADDITIONS[0] * rounds))[0] == 200
    assert max(sizes[1:]) < sizes[0]
