import json
import pprint

import pytest
from doctor.histories import ASK, assistant, call, one_round, request, result, user

import loopkit
from loopkit.doctor import Unreadable, diagnose

BODY = request(user("Et à Sète ? 🌊"), assistant(call("a"), call("b")), user(result("a", is_error=False)))
PRETTY = json.dumps(BODY, indent=2, ensure_ascii=False)
SAVED_AS = {
    "compact": json.dumps(BODY).encode(),
    "byte-order mark": PRETTY.encode("utf-8-sig"),
    "PowerShell redirect": PRETTY.encode("utf-16"),
    "Windows line ends and blank lines": f"\n\n{PRETTY}\n\n".replace("\n", "\r\n").encode(),
    "bare messages": json.dumps(BODY["messages"]).encode(),
    "a message a line": "\n".join(map(json.dumps, BODY["messages"])).encode(),
    "print": f"  {BODY['messages']}\r\n".encode(),
    "pprint": pprint.pformat(BODY, width=30).encode(),
}


@pytest.mark.parametrize("data", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_same_findings(data):
    assert [(f.rule, f.where) for f in diagnose(data).findings] == [
        ("batch_partly_answered", "messages.2.content.1")
    ]


@pytest.mark.parametrize("write", [json.dumps, str])
def test_a_log_names_a_fault_once_with_the_first_request_that_has_it(write):
    failed = one_round(content="Error: closed")
    other = request(*one_round(content="Error: flooded"))
    log = [request(), request(*failed), request(*failed, *one_round("b")), other]
    findings = diagnose("\r\n\r\n".join(map(write, log))).findings
    assert [(finding.request, finding.where) for finding in findings] == [
        (2, "messages.2"),
        (4, "messages.2"),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (PRETTY.encode("cp1252", "ignore"), "Save the file as UTF-8"),
        (b'{"messages": [}', "Line 1, column 15"),
        (json.dumps(BODY).encode() + b'\n{"model": ', "Line 2"),
        (b"[{'role': 'user', 'content': 'cut", "Line 1, column 28"),
        (b"[ { role: 'user', content: [Array] } ]", "left out"),
        (b"[{'role': 'user', 'content': 'Hi'}, ...]", "left out"),
        (b"__import__('os').getcwd()", "no messages"),
        (b"hello", "no messages"),
        (b"[INFO] started", "no messages, and starts with '.INFO. started'"),
        (b"\x89PNG\r\n\x1a\n", "UTF-8"),
        (b"[1, 2]", r"starts with '\[1, 2\]'"),
        (b'{"role": "user", "content": "Hi"}', "a single message"),
        (b'{"role": "assistant", "content": [], "stop_reason": "end_turn"}', "a response"),
        (b'{"body": {}}', 'starts with .{"body"'),
        pytest.param(b"[" * 100_000, "nested too deeply", id="very deep"),
        pytest.param(b'{"messages": ' + b"[" * 300 + b"]" * 300 + b"}", "nested too deeply", id="deep"),
        ([{"role": "user", "content": b"bytes"}], "of type bytes"),
    ],
)
def test_anything_else_gets_its_cause_named(data, cause):
    with pytest.raises(Unreadable, match=cause):
        diagnose(data)


def test_sdk_objects_are_read_as_the_sdk_sends_them():
    with loopkit.simulate().messages.stream(**request()) as stream:
        reply = stream.get_final_message()
    answer = user(result(reply.content[-1].id))
    assert diagnose([ASK, {"role": "assistant", "content": reply.content}, answer]).verdict == "fine"
    assert "messages.1.id: Extra inputs are not permitted" in [
        f.error for f in diagnose([ASK, reply, answer]).findings
    ]


def test_a_clients_exchanges_are_a_log():
    client = loopkit.simulate()
    for _ in range(3):
        client.messages.create(**request())
    assert [finding.rule for finding in diagnose(loopkit.exchanges(client)).findings] == [
        "same_request_again"
    ]


def test_half_an_emoji_is_a_rejection():
    [finding] = diagnose(json.dumps(request(*one_round(content="06:12 \ud83c")))).findings
    assert (finding.where, finding.rule) == ("messages.2", "half_a_character")


def test_too_much_for_the_api_is_a_finding_and_too_much_to_read_is_refused():
    source = {"type": "base64", "media_type": "application/pdf", "data": "A" * 33 * 2**20}
    saved = json.dumps(request(user({"type": "document", "source": source})))
    assert [finding.rule for finding in diagnose(saved).findings] == ["request_too_large"]
    with pytest.raises(Unreadable, match="over 64 MB"):
        diagnose(f"{saved}\n{saved}")
