import json
import re
import subprocess
import sys

import pytest
from doctor.histories import ASK, assistant, call, one_round, request, result, search, user

from loopkit.doctor import diagnose
from loopkit.doctor.command import run

HOSTILE = request(**{"<img src=x onerror=alert(1)>\x1b[2J": 1}, model="<script>")


def test_a_malformed_field_hides_nothing_else():
    broken = request(
        *one_round("a", {"high": 6}), *one_round("b", "Error: closed"), assistant(call("c")), ASK
    )
    assert [(finding.where, finding.notebook) for finding in diagnose(broken).findings] == [
        ("messages.2.content.0", "12-tool-errors"),
        ("messages.5.content.0", "06-returning-results"),
        ("messages.4", "12-tool-errors"),
    ]


@pytest.mark.parametrize(
    ("messages", "words"),
    [
        ([user(result())], "trimmed"),
        ([ASK, user(result())], "assistant turn was not stored"),
        ([ASK, assistant(call()), ASK], "a cancel"),
        ([ASK, assistant(call()), user("Here:", result())], "slipped in"),
        ([ASK, assistant(search()), user(result("srvtoolu_1"))], "one of its own calls"),
    ],
)
def test_one_api_error_is_traced_to_different_bugs(messages, words):
    [finding] = diagnose(messages).findings
    assert words in finding.bug


def test_an_unknown_model_is_a_remark():
    diagnosis = diagnose(request(assistant("It is at"), model="claude-next"))
    assert diagnosis.verdict == "fine"
    assert "'claude-next' is not known" in diagnosis.remarks[0]


def test_a_prompt_that_is_too_long():
    [finding] = diagnose(request(*one_round(content="tide " * 250_000))).findings
    assert finding.error.startswith("prompt is too long")


def test_a_bug_in_many_places_is_explained_once():
    rounds = [message for n in range(1000) for message in one_round(f"c{n}", "Error: closed")]
    report = str(diagnose(request(*rounds)))
    assert (report.count("Where:"), report.count("Fix:")) == (1000, 1)


def test_the_request_cannot_control_the_page_or_the_terminal():
    html = diagnose(HOSTILE)._repr_html_()
    assert "&lt;img src=x" in html and "&lt;script" in html
    assert "<img" not in html and "<script" not in html
    assert not re.search(r"color: (?!var\(--jp-)", html)
    assert "\\x1b[2J" in str(diagnose(HOSTILE))


@pytest.mark.parametrize(
    ("body", "code", "verdict"),
    [
        (request(), 0, "fine"),
        (request(ASK), 1, "harmful"),
        (request(tools=None), 1, "rejected"),
        (7, 2, None),
    ],
)
def test_exit_codes_and_json(capsys, body, code, verdict):
    assert run(json.dumps(body).encode(), as_json=True) == code
    printed = capsys.readouterr()
    assert json.loads(printed.out).get("verdict") == verdict
    assert bool(printed.err) == (code == 2)


def test_the_command_reads_standard_input_and_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "loopkit", "doctor", "-"]
    done = subprocess.run(command, input=json.dumps(request(user(result()))), capture_output=True, text=True)
    assert done.returncode == 1
    assert "06-returning-results" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "loopkit.doctor.examine" in imported
    assert not imported & {"anthropic", "ipywidgets", "tornado", "jinja2"}
