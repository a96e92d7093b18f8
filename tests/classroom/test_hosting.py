import csv
import os
import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock, patch

import pytest
from classroom.people import ANSWER, KEY, QUESTION, Phone, instruct, open_round, tally
from click.testing import CliRunner

from loopkit.classroom import kernel_client, server
from loopkit.classroom.events import Close, Hands, NewClass, Open, PollQuestion, Reveal
from loopkit.classroom.journal import Journal, class_file, read_room
from loopkit.classroom.server import hosted_class
from loopkit.cli import main

HOST_AND_WAIT = """
import pathlib, sys
from loopkit.classroom import kernel_client, server
with server.hosted_class(pathlib.Path(sys.argv[1]), "127.0.0.1", 0):
    print(server.os.environ[kernel_client.CLASSROOM_VARIABLE], flush=True)
    input()
"""


def run(*arguments):
    with patch("loopkit.workbook.lab.open_lab"):
        return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_killed_lab_comes_back_with_its_address_phones_and_open_round(tmp_path, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOST_AND_WAIT, tmp_path], **pipes) as lab:
        monkeypatch.setenv(kernel_client.CLASSROOM_VARIABLE, lab.stdout.readline().strip())
        join_details = open_round().join_details
        phone = Phone(join_details).joined()
        phone.vote(2)
        with pytest.raises(OSError, match="another `loopkit lab` is teaching"):
            Journal(tmp_path)
        lab.kill()
    with class_file(tmp_path).open("ab") as file:
        file.write(b'{"kind":"vo')
    with hosted_class(tmp_path, "127.0.0.1"):
        assert (kernel_client.call(KEY).join_details, tally()) == (join_details, [[0, 0, 1]])
        assert phone.vote(0) == 200
    assert read_room(class_file(tmp_path))[0].polls[KEY].tally()[0][0].votes == 1


def test_a_port_that_was_taken_meanwhile_is_reported(tmp_path):
    with hosted_class(tmp_path, "127.0.0.1", 0):
        port = int(kernel_client.call(KEY).join_details.address.split(":")[1])
    with socket.create_server(("127.0.0.1", port)):
        options = ["lab", tmp_path, "--phones", "--host", "127.0.0.1"]
        assert "phones must join again" in run(*options).output
        assert "Cannot listen for phones" in run(*options, "--phone-port", port).output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 3}\n{"kind": "new"}\n', "from a newer loopkit"),
        (b"\xff\x00 something else", "damaged at line 1"),
        (b'{"format": 1}\n{"kind":"new class"}\noops\n{"kind":"new class"}\n', "damaged at line 3"),
    ],
)
def test_an_unusable_class_file_is_explained_and_left_alone(tmp_path, content, message):
    class_file(tmp_path).parent.mkdir()
    class_file(tmp_path).write_bytes(content)
    for result in (run("lab", tmp_path, "--teach"), run("results", tmp_path)):
        assert result.exit_code == 1
        assert message in result.output
    assert class_file(tmp_path).read_bytes() == content


def test_a_full_disk_is_reported_and_caught_up_on(tmp_path):
    journal = Journal(tmp_path)
    with patch.object(journal, "file", MagicMock(**{"write.side_effect": OSError("No space left")})):
        journal.record(Open(question=QUESTION, round=1))
    assert journal.room.open_round == 1
    assert "not saved" in journal.error_message
    journal.record(Close(key=KEY))
    journal.close()
    assert not journal.error_message
    assert KEY in read_room(journal.path)[0].polls


def test_teach_alone_listens_once_and_on_loopback(tmp_path):
    with patch.object(server, "bind_sockets", wraps=server.bind_sockets) as bind:
        assert "show of hands" in run("lab", tmp_path, "--teach").output
    assert [call.args[1] for call in bind.call_args_list] == ["127.0.0.1"]
    assert kernel_client.CLASSROOM_VARIABLE not in os.environ


def test_phones_default_to_the_address_on_the_default_route(tmp_path):
    with patch.object(server, "socket") as sockets, patch.object(server, "hosted_class") as hosted:
        probe = sockets.socket().__enter__()
        probe.getsockname.return_value = ("192.168.1.20", 5000)
        run("lab", tmp_path, "--phones")
        hosted.assert_called_once_with(tmp_path, "192.168.1.20", None)
        probe.connect.side_effect = OSError("Network is unreachable")
        assert "Name this machine's address with --host" in run("lab", tmp_path, "--phones").output


@pytest.mark.parametrize("host", ["0.0.0.0", "", "my-laptop"])
def test_host_is_one_address_and_needs_phones(tmp_path, host):
    with patch.object(server, "bind_sockets", side_effect=AssertionError("must not listen")):
        assert "one IPv4 address" in run("lab", tmp_path, "--phones", "--host", host).output
        assert "Add --phones" in run("lab", tmp_path, "--teach", "--host", host).output


def show_hands(number, *votes):
    open_round(number)
    instruct(*(Hands(key=KEY, round=number, option=at, votes=n, sure=1) for at, n in enumerate(votes)))


def test_results_keep_every_class_and_keep_text_as_text(tmp_path):
    odd = PollQuestion(text='=SUM(A1), "café"\nor not?', options=("1/2", "-1"))
    assert "There are no votes" in run("results", tmp_path).output
    with hosted_class(tmp_path):
        show_hands(1, 6, 2, 2)
        show_hands(2, 3, 7, 0)
        instruct(ANSWER, NewClass(), NewClass(), Reveal(question=odd, happened=0, misconceptions={1: "@é"}))
        assert tally() == []
        output = run("results", tmp_path, "--csv", tmp_path / "votes.csv").output
    assert "one: 3 of 10 (6 before arguing), 1 sure\n  Too few." in output
    assert "Too many." not in output
    assert "two:" not in output
    with (tmp_path / "votes.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[0].startswith("\ufeff")
    assert rows[0] == ["1", "'01.1", "Which?", "A. one", "no", "6", "1", "3", "1", "Too few.", "1"]
    assert rows[4] == ["2", "", "'" + odd.text, "B. -1", "no", "", "", "", "", "'@é", "1"]


def test_a_class_file_of_format_1_opens_whole_and_is_carried_on(tmp_path):
    """The first release wrote this file. In it, the question about `café` was reset after 7 votes."""
    stored = Path(__file__).with_name("class-format-1.jsonl").read_bytes()
    class_file(tmp_path).parent.mkdir()
    class_file(tmp_path).write_bytes(stored)

    def results():
        output = run("results", tmp_path, "--csv", tmp_path / "votes.csv").output
        rows = list(csv.DictReader((tmp_path / "votes.csv").read_text(encoding="utf-8-sig").splitlines()))
        return output, [
            " ".join(row[name] or "-" for row in rows) for name in ("round_1", "round_2", "attempt")
        ]

    output, columns = results()
    assert columns == ["2 1 0 7 0 0 4 0 0 1", "0 0 1 - - - - - - -", "1 1 1 1 1 2 2 1 1 1"]
    assert "yes: 7 of 7, 7 sure" in output
    assert f"Wrote 10 rows, one for each option, to {tmp_path / 'votes.csv'}" in output
    assert class_file(tmp_path).read_bytes() == stored

    with hosted_class(tmp_path, "127.0.0.1", 0):
        phone = Phone(kernel_client.call(KEY).join_details)
        phone.headers["Cookie"] = "device=di"
        assert (phone.join_details.code, phone.vote(0)) == ("BCDFG", 200)
    assert class_file(tmp_path).read_bytes().startswith(stored.replace(b": 1}", b": 2}", 1))
    assert results()[1] == ["2 1 0 7 0 0 4 1 0 0", *columns[1:]]
