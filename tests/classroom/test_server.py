import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

import pytest
from classroom.people import ANSWER, KEY, QUESTION, Phone, instruct, open_round, tally
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loopkit.classroom import kernel_client, phones, room
from loopkit.classroom.events import (
    Ballot,
    Close,
    Hands,
    Hide,
    Join,
    NewClass,
    Open,
    PollQuestion,
    Reset,
    Reveal,
    Vote,
)
from loopkit.classroom.room import Count, InvalidEvent

OTHER = PollQuestion(text="Another?", options=("yes", "no"))


def control_port(join_details):
    port, _, secret = os.environ[kernel_client.CLASSROOM_VARIABLE].partition(":")
    caller = Phone(join_details)
    caller.address = f"127.0.0.1:{port}"
    return caller, secret


def test_a_device_has_one_vote_a_round_and_can_change_it_until_the_close(phone):
    assert phone.vote(0) == 409
    open_round()
    assert [phone.vote(0), phone.joined().vote(2), phone.vote(3)] == [200, 200, 409]
    instruct(Close(key=KEY))
    assert phone.vote(1) == 409
    open_round(2)
    assert [phone.vote(0, round=1), phone.vote(1, round=2)] == [409, 200]
    assert tally() == [[0, 0, 1], [0, 1, 0]]


def test_hands_add_to_phones_and_reopening_keeps_both(phone, join_details):
    open_round()
    phone.vote(0, confidence=4)
    Phone(join_details).joined().vote(0, confidence=3)
    instruct(Hands(key=KEY, round=1, option=0, votes=5, sure=9), Close(key=KEY))
    assert open_round().tally[0][0] == Count(votes=7, sure=6)


def test_a_phone_sees_no_tally_and_no_answer_before_the_reveal(phone, join_details):
    open_round()
    before = phone.state()
    Phone(join_details).joined().vote(1)
    assert phone.state() == before
    assert before["happened"] is None
    instruct(ANSWER)
    assert (phone.state()["happened"], phone.vote(1)) == (1, 409)
    with pytest.raises(InvalidEvent, match="answer is showing"):
        open_round(2)


def test_a_waiting_phone_hears_of_the_next_command(phone):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(phone.state, phone.state()["revision"])
        assert not wait([waiting], 0.2).done
        open_round()
        assert waiting.result(5)["question"]["text"] == "Which?"


def test_opening_one_question_closes_another(phone):
    open_round()
    instruct(Open(question=OTHER, round=1), Close(key=KEY), Reset(key=KEY))
    assert [phone.vote(0), phone.vote(0, key=OTHER.key)] == [409, 200]


def test_a_corrected_answer_replaces_the_first_and_interrupts_no_vote(phone):
    instruct(Reveal(question=QUESTION, happened=2), Open(question=OTHER, round=1))
    assert instruct(ANSWER).reveal == ANSWER
    assert phone.vote(0, key=OTHER.key) == 200


def test_round_2_inherits_each_ballot_and_the_hands_until_they_are_replaced(phone, join_details):
    open_round()
    phone.vote(0)
    Phone(join_details).joined().vote(0)
    instruct(Hands(key=KEY, round=1, option=2, votes=5))
    assert open_round(2).votes_cast == 0
    phone.vote(1, round=2)
    assert tally() == [[2, 0, 5], [1, 1, 5]]
    instruct(Hands(key=KEY, round=2, option=1, votes=5))
    assert tally() == [[2, 0, 5], [1, 6, 0]]


def test_a_round_2_that_is_taken_back_stays_only_if_it_has_votes(phone):
    for number in (1, 2, 1):
        open_round(number)
    assert tally() == [[0, 0, 0]]
    open_round(2)
    phone.vote(1, round=2)
    open_round(1)
    assert tally() == [[0, 0, 0], [0, 1, 0]]


STEPS = [Open(question=QUESTION, round=number, inherits_votes=True) for number in (1, 2)]
STEPS += [Open(question=OTHER, round=1), Close(key=KEY), ANSWER, Hide(question=QUESTION)]
STEPS += [Reset(key=KEY), NewClass()]


@given(st.lists(st.sampled_from(STEPS), max_size=12))
def test_no_step_loses_a_vote_and_a_repeated_step_changes_nothing(steps):
    once, twice, cast = room.Room(), room.Room(), 0
    for step in steps:
        for each, times in ((once, 1), (twice, 2)):
            for _ in range(times):
                with suppress(InvalidEvent):
                    each.apply(step)
            if each.open_round:
                ballot = Ballot(key=each.showing, round=each.open_round, option=0)
                each.apply(Join(device=str(cast)))
                each.apply(Vote(device=str(cast), ballot=ballot))
        cast += bool(once.open_round)
        assert (once.classes, once.open_round) == (twice.classes, twice.open_round)
        polls = [poll for polls in once.classes for poll in polls]
        assert sum(each.votes_cast() for poll in polls for each in poll.held_rounds()) == cast


def test_the_control_api_is_on_another_port_and_needs_the_secret(phone, join_details):
    caller, secret = control_port(join_details)
    command = Open(question=QUESTION, round=1).model_dump(mode="json")
    phone.headers["Authorization"] = f"Bearer {secret}"
    assert phone.request(f"/polls/{KEY}", command) == 404
    for wrong in ("", "Bearer ", f"Bearer {join_details.code}", "Bearer é"):
        caller.headers["Authorization"] = wrong
        assert [caller.request(f"/polls/{KEY}"), caller.request(f"/polls/{KEY}", command)] == [403, 403]
    assert tally() == []


def test_the_kernel_ignores_a_proxy(join_details, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        assert open_round().open_round == 1


def test_a_stranger_gets_only_the_page(join_details):
    stranger = Phone(join_details)
    open_round()
    for path in ("/", "/phone.js", "/phone.css"):
        assert stranger.request(path) == 200
        assert "default-src 'none'" in stranger.response.getheader("Content-Security-Policy")
    assert {stranger.request(path) for path in ("/lab", "/api/kernels", "/../room.py")} == {404}
    stranger.headers["Cookie"] = "device=invented"
    assert [stranger.request("/state"), stranger.vote(0)] == [401, 401]


def test_guessing_is_limited_and_the_room_still_gets_in(phone, join_details, monkeypatch):
    monkeypatch.setattr(phones, "WRONG_CODE_RATE", (3, 0))
    guesser = Phone(join_details)
    codes = ["AAAAA"] * 4 + [join_details.code]
    assert [guesser.request("/join", {"code": code}) for code in codes] == [403, 403, 403, 429, 429]
    assert Phone(join_details).request("/join", {"code": join_details.link.partition("#")[2]}) == 200
    open_round()
    assert phone.vote(0) == 200


def test_a_flood_uses_up_only_its_own_bucket(phone, join_details, monkeypatch):
    neighbour, stranger = Phone(join_details).joined(), Phone(join_details)
    monkeypatch.setattr(phones, "NEWCOMER_RATE", (2, 0))
    open_round()
    assert 429 in [phone.vote(0) for _ in range(3 * phones.DEVICE_RATE[0])]
    assert [stranger.request("/") for _ in range(3)] == [200, 200, 429]
    assert neighbour.vote(1) == 200


def test_a_bucket_refills_up_to_its_limit(monkeypatch):
    bucket = phones.TokenBucket((5, 2), "")
    for seconds, left in [(1, 2), (60, 5)]:
        bucket.left, bucket.checked = 0, bucket.checked - seconds
        bucket.require("empty")
        assert bucket.left == pytest.approx(left, abs=0.5)


def test_500_phones_behind_one_address_stay_under_every_limit(join_details):
    def attend(number):
        phone = Phone(join_details)
        assert [phone.request(path) for path in ("/", "/phone.css", "/phone.js", "/state")] == [200] * 3 + [
            401
        ]
        if number % 5 == 0:
            assert phone.request("/join", {"code": "TYPO"}) == 403
        return phone.joined().vote(number % 2)

    open_round()
    assert set(map(attend, range(500))) == {200}
    assert tally() == [[250, 250, 0]]


def test_size_and_device_limits(phone, join_details, monkeypatch):
    knock = json.dumps({"code": join_details.code}).encode()
    assert phone.request("/join", knock.ljust(phones.MAX_BODY_BYTES)) == 200
    # The length alone draws the refusal. With a body on its way, the close could overtake the 400.
    too_long = Phone(join_details)
    too_long.headers["Content-Length"] = str(phones.MAX_BODY_BYTES + 1)
    assert too_long.request("/join", b"") == 400
    with pytest.raises(ConnectionError):
        phone.request("/" + "x" * phones.MAX_HEADER_BYTES)

    monkeypatch.setattr(room, "MAX_DEVICES", 1)
    assert Phone(join_details).request("/join", knock) == 409
    instruct(NewClass())
    assert Phone(join_details).request("/join", knock) == 200


def test_connections_are_limited(join_details, monkeypatch):
    monkeypatch.setattr(phones, "MAX_CONNECTIONS", 2)
    with ExitStack() as idle, pytest.raises(ConnectionError):
        for _ in range(2):
            idle.enter_context(socket.create_connection(join_details.address.split(":")))
        Phone(join_details).request("/")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 6) | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)
SHARED_SERVER = settings(suppress_health_check=list(HealthCheck))


def nearly(valid):
    changes = st.dictionaries(st.sampled_from([*valid, "extra"]), VALUES, max_size=2)
    return st.one_of(changes.map(lambda change: valid | change), VALUES, st.binary(max_size=40))


@SHARED_SERVER
@given(body=nearly({"key": KEY, "round": 1, "option": 1, "confidence": 3}))
def test_any_ballot_is_counted_once_or_refused(join_details, body):
    instruct(Reset(key=KEY), Open(question=QUESTION, round=1))
    status = Phone(join_details).joined().request("/vote", body, "POST")
    assert status in (200, 400, 409)
    assert sum(tally()[0]) == (status == 200)


@SHARED_SERVER
@given(
    path=st.sampled_from(["/join", "/state?seen=%ff", "/", "/%ff"]),
    method=st.sampled_from(["GET", "POST", "PUT"]),
    body=nearly({"code": "é"}),
    cookie=st.text(st.characters(min_codepoint=33, max_codepoint=126), max_size=20),
)
def test_no_request_without_the_code_gets_in_or_breaks_the_server(join_details, path, method, body, cookie):
    stranger = Phone(join_details)
    stranger.headers["Cookie"] = f"device={cookie}"
    assert stranger.request(path, body, method) < 500
    assert not stranger.response.getheader("Set-Cookie")


COMMANDS = [
    Open(question=QUESTION, round=1),
    Hands(key=KEY, round=1, option=0, votes=2),
    ANSWER,
    Hide(question=QUESTION),
    Reset(key=KEY),
]


@SHARED_SERVER
@given(body=st.one_of(nearly(command.model_dump(mode="json")) for command in COMMANDS))
def test_any_command_is_carried_out_or_refused(join_details, body):
    caller, secret = control_port(join_details)
    caller.headers["Authorization"] = f"Bearer {secret}"
    assert caller.request(f"/polls/{KEY}", body, "POST") in (200, 400, 409)
