import copy
import json

from doctor.histories import (
    BUDGET,
    PNG,
    SEARCH,
    TIDES,
    assistant,
    call,
    found,
    request,
    result,
    search,
    text,
    thinking,
    user,
)
from hypothesis import given
from hypothesis import strategies as st

import loopkit
from loopkit.doctor import Unreadable, diagnose
from loopkit.simulator.api import SIMULATOR_BUG, Simulator

CLIENT = loopkit.simulate()
WORDS = st.sampled_from(
    ["type", "text", "role", "content", "user", "assistant", "tool_use", "tool_result", "a", ""]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
RICH = request(
    assistant(thinking(), "Looking.", search(), found(), call("a"), call("b")),
    user(result("a", [text("06:12"), PNG]), result("b", "No such port", is_error=True), "And at Calais?"),
    tools=[TIDES, {**SEARCH, "max_uses": 2}],
    system=[text("Be brief.", cache_control={"type": "ephemeral"})],
    thinking=BUDGET,
    tool_choice={"type": "auto", "disable_parallel_tool_use": False},
    stop_sequences=["END"],
    stream=False,
)
SCHEMA = {
    "type": "object",
    "properties": {"port": {"anyOf": [{"$ref": "#/$defs/Port"}, {"type": "null"}]}},
    "additionalProperties": False,
    "$defs": {"Port": {"type": "array", "items": {"enum": ["Brest"]}, "minItems": 1}},
}
DOCUMENT = {"type": "document", "source": {"type": "url", "url": "a"}, "citations": {"enabled": False}}
NEWER = request(
    assistant(thinking(), call("a", caller={"type": "direct"})),
    user(result("a", [{"type": "tool_reference", "tool_name": "get_tide"}]), DOCUMENT),
    model="claude-opus-5-6",
    tools=[
        {**TIDES, "input_schema": SCHEMA, "strict": True, "cache_control": {"type": "ephemeral", "ttl": "1h"}}
    ],
    thinking={"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}},
    output_config={"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}},
    context_management={"edits": [{"type": "clear_thinking_20251015"}]},
    cache_control={"type": "ephemeral"},
    container={"id": "a"},
)


def paths(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


@st.composite
def damaged(draw):
    """Random JSON rarely gets past the first field, so this changes parts of a good request."""
    body = json.loads(json.dumps(draw(st.sampled_from([RICH, NEWER]))))
    for _ in range(draw(st.integers(1, 2))):
        *parents, last = draw(st.sampled_from(list(paths(body))))
        holder = body
        for key in parents:
            holder = holder[key]
        if draw(st.integers(0, 3)):
            holder[last] = copy.deepcopy(draw(ANY_JSON))
        else:
            del holder[last]
    return body


QUESTIONS = st.sampled_from(
    [
        "When is high tide at Brest and Calais?",
        "Search the web for news of tides.",
        "My name is Zoë. Who am I?",
    ]
) | st.text(min_size=1, max_size=30).filter(str.strip)
CONTROLS = st.sampled_from(
    [
        {},
        {"thinking": BUDGET},
        {"model": "claude-haiku-5-5"},
        {"tool_choice": {"type": "any"}},
        {"tool_choice": {"type": "none"}},
        {"tool_choice": {"type": "auto", "disable_parallel_tool_use": True}},
        {"stop_sequences": ["e"]},
    ]
) | st.fixed_dictionaries({"max_tokens": st.integers(0, 80)})
TOOLS = st.sampled_from([[TIDES], [SEARCH], [TIDES, SEARCH]])
GOOD = st.builds(
    lambda q, tools, more: request(messages=[user(q)], tools=tools, **more), QUESTIONS, TOOLS, CONTROLS
)


@given(damaged() | ANY_JSON)
def test_any_json_gets_a_200_or_a_well_formed_4xx_and_the_doctor_agrees(body):
    response = Simulator().handle("POST", "/v1/messages", {}, json.dumps(body).encode())
    if response.status != 200:
        error = json.loads(response.body)["error"]
        assert (response.status, error["type"]) in [(400, "invalid_request_error"), (404, "not_found_error")]
        assert error["message"] and SIMULATOR_BUG not in error["message"]
    try:
        diagnosis = diagnose(json.dumps(body))
    except Unreadable:
        assert response.status == 400
    else:
        is_request = isinstance(body, dict) and body.keys() & {"model", "max_tokens"}
        if is_request and response.status != 404 and b"not valid JSON" not in response.body:
            assert (diagnosis.verdict == "rejected") == (response.status == 400)


@given(GOOD)
def test_a_stream_adds_up_to_the_unstreamed_reply(good):
    with CLIENT.messages.stream(**good) as stream:
        streamed = stream.get_final_message()
    assert streamed.to_dict(exclude_none=True) == CLIENT.messages.create(**good).to_dict(exclude_none=True)


@given(GOOD, st.text(min_size=1, max_size=20), st.booleans())
def test_every_reply_with_its_results_appended_is_accepted(good, output, failed):
    messages = list(good["messages"])
    for _ in range(4):
        reply = CLIENT.messages.create(**{**good, "messages": messages})  # A 400 raises.
        messages.append({"role": "assistant", "content": reply.content})
        results = [result(b.id, output, is_error=failed) for b in reply.content if b.type == "tool_use"]
        if results:
            messages.append(user(*results))
        elif reply.stop_reason != "pause_turn":
            messages.append(user("And at Dover?"))
