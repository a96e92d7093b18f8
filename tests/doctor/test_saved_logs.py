"""One conversation with the real SDK, saved in the ways that people save it."""

import json
import logging
import pprint

import anthropic
import pytest
from doctor.histories import ASK, TIDES, assistant, call, one_round, request, result, user
from hypothesis import given
from hypothesis import strategies as st

import loopkit
from loopkit import scenarios
from loopkit.doctor import Unreadable, diagnose
from loopkit.doctor.printed_values import values_in

SETTINGS = {"model": "claude-haiku-4-5", "max_tokens": 500, "tools": [TIDES]}
NOISE = """\x1b[32mINFO\x1b[0m [main] it's starting (pid=7) {'model': 'claude-haiku-4-5', 'max_tokens': 500}
Traceback (most recent call last):
  File "agent.py", line 3, in <module>
    reply = client.messages.create(model=MODEL, max_tokens=500, messages=messages)
history so far: [] {"messages": 3} [unclosed
"""


def dumps(value, **options):
    return json.dumps(value, default=lambda block: block.to_dict(), **options)


def converse(output, caplog):
    """The requests, the replies and the SDK's debug log. The first attempt is overloaded, twice."""
    reply = scenarios.say('It\'s "high"\n soon. ' * 9, scenarios.call("get_tide", port="Sète"))
    client = loopkit.simulate(scenarios.overloaded(), scenarios.overloaded(), reply, scenarios.say("Six."))
    with caplog.at_level(logging.DEBUG, "anthropic"):
        first = client.messages.create(**SETTINGS, messages=[ASK])
        messages = [ASK, {"role": "assistant", "content": first.content}]
        messages.append(user(result(first.content[-1].id, output)))
        client.messages.count_tokens(model=SETTINGS["model"], messages=messages)
        with client.messages.stream(**SETTINGS, messages=messages) as stream:
            second = stream.get_final_message()
    return [SETTINGS | {"messages": [ASK]}, SETTINGS | {"messages": messages}], [first, second], caplog.text


def every(line):
    return lambda sent, replies, _: "\n".join(map(line, sent, replies))


def last(write):
    return lambda sent, *_: write(sent[-1])


OPTIONS = {"timeout": anthropic.Timeout(5, connect=1), "betas": ["a"], "system": anthropic.omit}
SAVES = {
    "print": last(lambda body: str(body["messages"])),
    "pprint": last(lambda body: pprint.pformat(body, width=40)),
    "default=str": last(lambda body: json.dumps(body["messages"], default=str, indent=2)),
    "only messages": last(lambda body: dumps({"messages": body["messages"]})),
    "a label": last(lambda body: f"Messages so far: {body['messages']}."),
    "other output": last(lambda body: f"{NOISE}{dumps(body, indent=1)}\n{NOISE}"),
    "printed arguments": last(lambda body: str(body | OPTIONS)),
    "arguments as objects": last(lambda body: body | OPTIONS),
    "debug log": lambda _, __, log: log,
    "logging prefix": every(lambda body, _: f"[2027-01-02 09:15:00,123] {{agent.py:7}} INFO - {body}"),
    "JSON logger": every(lambda body, _: json.dumps({"level": "info", "msg": f"sending {dumps(body)}"})),
    "beside responses": every(lambda body, reply: f">>> {body}\n<<< {reply}"),
    "in pairs": every(lambda body, reply: dumps({"response": reply, "request": body})),
    "after every append": last(lambda body: "\n".join(str(body["messages"][:n]) for n in (1, 2, 3))),
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
@pytest.mark.parametrize(
    ("output", "verdict"),
    [("06:12", "fine"), ("Error: closed", "harmful"), (612, "rejected")],
)
def test_each_save_gives_the_verdict_of_clean_json(save, output, verdict, caplog):
    saved = converse(output if isinstance(output, str) else "612", caplog)
    if output == 612:
        saved[0][-1]["messages"][-1]["content"][0]["content"] = 612
        saved = (*saved[:2], saved[2].replace("'content': '612'", "'content': 612"))
    diagnosis = diagnose(dumps(saved[0][-1]))
    assert diagnosis.verdict == verdict
    clean = [(finding.rule, finding.where) for finding in diagnosis.findings]
    assert [(finding.rule, finding.where) for finding in diagnose(save(*saved)).findings] == clean


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=15
)


@given(VALUES, st.sampled_from([repr, json.dumps, lambda value: pprint.pformat(value, width=20)]))
def test_a_printed_value_is_read_back(value, write):
    assert list(values_in(f"INFO sent {write([value])} in 3 ms")) == [[value]]


@given(
    st.lists(st.sampled_from([*"[]{}(),:='\"\\\n 1a", "'role'", "Block(", "messages", "<", "..."])).map(
        "".join
    )
)
def test_any_text_gives_a_diagnosis_or_a_named_cause(text):
    try:
        assert diagnose(text).verdict
    except Unreadable as error:
        assert "messages" in str(error) or "Line" in str(error) or "left out" in str(error)


def test_what_node_prints_in_a_terminal_is_read_back():
    printed = """[ { text: \x1b[32m`It's "high"\\n`\x1b[39m +\n    'soon', n: \x1b[33m3\x1b[39m } ]"""
    assert list(values_in(printed)) == [[{"text": 'It\'s "high"\nsoon', "n": 3}]]


@pytest.mark.parametrize(
    "record",
    [lambda body, reply: {"received": reply, "sent": body}, lambda body, reply: body | {"result": reply}],
)
def test_a_response_belongs_to_the_request_in_its_record(record):
    client = loopkit.simulate(scenarios.say("It is at", stop_reason="max_tokens"))
    log = ""
    for body in (request(), request(assistant("It is at"), user("Thanks."))):
        log += dumps(record(body, client.messages.create(**body))) + "\n"
    assert [finding.rule for finding in diagnose(log).findings] == ["cut_off_reply_stored"]


def test_nothing_in_the_text_is_executed(tmp_path):
    marker = tmp_path / "ran"
    diagnose(f"[{{'role': 'user', 'content': open({str(marker)!r}, 'w')}}]")
    assert not marker.exists()


def test_a_healthy_edit_and_test_cycle_is_fine():
    messages = []
    for n, output in enumerate(["AssertionError: 3 != 4"] * 3 + ["1 passed"]):
        messages += [assistant(call(f"e{n}", name="edit", input={"line": n})), user(result(f"e{n}", "Saved"))]
        messages += [assistant(call(f"t{n}", name="run_tests", input={})), user(result(f"t{n}", output))]
    assert diagnose(request(*messages)).verdict == "fine"


def test_the_sdks_retries_are_fine():
    client = loopkit.simulate(scenarios.dropped_connection(), scenarios.rate_limit())
    client.messages.create(**request(*one_round()))
    assert len(loopkit.exchanges(client)) == 3
    assert diagnose(loopkit.exchanges(client)).verdict == "fine"
