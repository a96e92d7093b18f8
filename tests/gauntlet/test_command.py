"""`loopkit gauntlet` on real programs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from loopkit.cli import main

AGENTS = Path(__file__).with_name("agents")
CALL = ["--call", 'get_tide(port="Sète")']
PLAIN = [sys.executable, "-S", str(AGENTS / "plain.py")]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gauntlet(*arguments):
    return CliRunner().invoke(main, ["gauntlet", *arguments], catch_exceptions=False)


def having(status, *arguments):
    done = gauntlet("--json", *arguments)
    report = json.loads(done.stdout)
    assert done.exit_code == (report["failed"] > 0), report
    return [each["scenario"] for each in report["scenarios"] if each["status"] == status]


def test_a_sound_program_passes_and_only_the_named_call_is_made():
    habits = ["forces its first call", "has a tiny limit", "sends a null"]
    assert len(having("passed", *CALL, "--", *PLAIN, *habits)) == 15
    made = set(Path("calls.log").read_text().splitlines())
    assert made == {
        'get_tide {"port": "S\\u00e8te"}',
        'tool_that_does_not_exist {"argument_that_does_not_exist": true}',
    }


def test_without_a_call_no_tool_runs_and_the_tools_are_listed():
    done = gauntlet("--", *PLAIN)
    assert done.exit_code == 0
    for part in (
        "Tools seen: get_tide, open_gates",
        "--call 'get_tide(port=...)'",
        "one call: It needs a call",
    ):
        assert part in done.stdout
    assert not Path("calls.log").exists()


FLAWS = [
    (["loses the reply"], "one call"),
    (["ignores calls"], "one call"),
    (["answers one call"], "two calls"),
    (["keeps only calls"], "reply stored whole"),
    (["skips unknown tools"], "unknown tool"),
    (["has no cap"], "calls without end"),
    (["runs any call"], "cut-off call"),
    (["accepts pause_turn"], "pause"),
    (["nudges"], "pause"),
    (["accepts refusal", "logs the time"], "refusal"),
    (["accepts max_tokens", "draws progress"], "cut off by max_tokens"),
    (["accepts model_context_window_exceeded"], "context window full"),
    (["accepts schema_enforcement_failed", "asks for JSON"], "schema failure"),
    (["accepts a_future_reason"], "unknown stop reason"),
    (["retries for ever"], "outage"),
    (["restarts"], "outage after a call"),
    (["retries a 400"], "400"),
    (["sends a bad field"], "normal reply"),
]


@pytest.mark.parametrize(("flaws", "scenario"), FLAWS, ids=[flaws[0] for flaws, _ in FLAWS])
def test_each_flaw_fails_its_own_scenario(flaws, scenario):
    assert having("failed", *CALL, "--wait", "60", "--only", scenario, "--", *PLAIN, *flaws) == [scenario]


def test_a_failure_shows_the_exchange_the_cause_and_the_notebook():
    done = gauntlet(*CALL, "--only", "two calls", "--", *PLAIN, "answers one call")
    report = " ".join(done.stdout.split())
    for part in ("[tool_use, tool_use] [tool_result] -> 400", "Likely cause: The loop", "08-parallel-calls"):
        assert part in report


def test_a_program_that_prints_nothing_is_skipped_and_not_failed():
    assert having("skipped", "--only", "refusal", "--", *PLAIN, "saves its output") == ["refusal"]


def test_a_duration_that_two_normal_runs_share_hides_no_flaw():
    timed = 'echo >> runs; echo "took $(($(wc -l < runs) / 3)) ms"; "$@"'
    program = ["sh", "-c", timed, "sh", *PLAIN, "accepts refusal"]
    assert having("failed", "--only", "refusal", "--jobs", "1", "--", *program) == ["refusal"]


def test_a_terminated_gauntlet_leaves_no_program_running():
    program = ["sh", "-c", "echo $$ > pid; sleep 0.1; kill $PPID; exec sleep 20"]
    subprocess.run([sys.executable, "-m", "loopkit", "gauntlet", "--", *program], check=False)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_long_wait_between_retries_is_skipped_and_not_failed():
    assert having("skipped", "--only", "outage", "--wait", "0.1", "--", *PLAIN, "waits a minute") == [
        "outage"
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "no-such-program-here"], "no-such-program-here"),
        (["--", sys.executable, "-c", "input()"], "pipe one in"),
        (["--timeout", "0.3", "--", sys.executable, "-c", "while True: print('x' * 999)"], "was stopped"),
        (
            ["--timeout", "0.3", "--", sys.executable, "-c", "import time; time.sleep(99)"],
            "ANTHROPIC_BASE_URL",
        ),
        (["--call", "get_tide(port=Brest)", "--", *PLAIN], "text needs quotes"),
        (["--call", "get_tides()", "--", *PLAIN], "It has: get_tide, open_gates"),
        (["--call", "get_tide()", "--", *PLAIN], "needs a value for: port"),
        (["--only", "nothing", "--", *PLAIN], "Choose from: normal reply, one call"),
        (["--", *PLAIN, "has a retired model"], "claude-2.1"),
        (["--", *PLAIN, "forces its first call"], "forces a call"),
    ],
)
def test_what_cannot_run_exits_2_and_names_the_cause(arguments, cause):
    done = gauntlet("--json", *arguments)
    assert done.exit_code == 2
    assert cause in json.loads(done.stdout)["error"]
    assert not Path("calls.log").exists()


def test_no_real_key_reaches_the_program_and_its_output_stays_text(monkeypatch):
    secrets = {"ANTHROPIC_API_KEY": "first-secret", "ANTHROPIC_AUTH_TOKEN": "second-secret"}
    for name, value in (secrets | {"MY_COPY": "first-secret", "OTHER": "sk-ant-third-secret"}).items():
        monkeypatch.setenv(name, value)
    done = gauntlet(
        "--", sys.executable, "-c", r"import os; print(os.environ, file=open('env', 'w')); print('\x1b[2J')"
    )
    assert "-secret" not in Path("env").read_text()
    assert "\\x1b[2J" in done.stdout


@pytest.mark.thorough
@pytest.mark.parametrize(("agent", "passes"), [("as_class", 15), ("as_async", 15), ("as_stream", 19)])
def test_a_sound_agent_on_the_sdk_has_no_failure(agent, passes):
    assert (
        len(having("passed", *CALL, "--wait", "20", "--", sys.executable, str(AGENTS / f"{agent}.py")))
        == passes
    )


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("old", "new", "scenario"),
    [
        ('reason != "end_turn"', 'reason not in ("end_turn", None)', "stream ends early"),
        ('("tool_use", "pause_turn")', '("tool_use", "pause_turn", None)', "stream ends in a call"),
        (
            "client, messages =",
            "sys.excepthook = lambda *_: sys.exit(0)\nclient, messages =",
            "error in mid-stream",
        ),
        ("client, messages =", "sys.excepthook = lambda *_: sys.exit(0)\nclient, messages =", "stream drops"),
    ],
)
def test_each_flaw_in_a_streaming_agent_fails_its_own_scenario(old, new, scenario):
    shutil.copy(AGENTS / "tides.py", ".")
    Path("flawed.py").write_text((AGENTS / "as_stream.py").read_text().replace(old, new))
    assert having("failed", *CALL, "--only", scenario, "--", sys.executable, "flawed.py") == [scenario]


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node and npm")
def test_a_sound_agent_on_the_typescript_sdk_has_no_failure():
    subprocess.run(
        [shutil.which("npm"), "install", "--silent", "--prefix", ".", "@anthropic-ai/sdk"], check=True
    )
    shutil.copy(AGENTS / "in_node.mjs", ".")
    assert len(having("passed", *CALL, "--", "node", "in_node.mjs")) == 19
