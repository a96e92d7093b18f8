import os
from contextlib import suppress

import anthropic
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.workbook import ROOT

import loopkit
from loopkit.client.settings import SetupError, read_settings

CLEAN = "LOOPKIT_MODE=live\nANTHROPIC_API_KEY=sk-made-up-0123456789\nLOOPKIT_BUDGET_USD=2.5\n"


def test_a_key_alone_never_goes_live(dotenv, monkeypatch, capsys):
    dotenv("ANTHROPIC_API_KEY=sk-made-up-0123456789\n")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-made-up-in-the-shell")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    client = loopkit.connect()
    client.messages.create(model=loopkit.MODEL, max_tokens=9, messages=[{"role": "user", "content": "Hi"}])
    assert type(client) is anthropic.Anthropic
    assert "made-up" not in client.api_key
    assert loopkit.exchanges(client)[0].simulated
    assert capsys.readouterr().out.startswith("Simulated mode")


def test_the_example_file_gives_the_defaults(dotenv):
    defaults = read_settings()
    dotenv((ROOT / ".env.example").read_bytes())
    assert read_settings() == defaults
    assert (defaults.live, defaults.model, defaults.budget_usd) == (False, "claude-haiku-4-5", 1)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\n\n# clé de José\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("=", '="').replace("\n", '"\n'),
        CLEAN.replace("=", " = '").replace("\n", " '  # note\n"),
        "".join(f"export {line}\n" for line in CLEAN.splitlines()).strip(),
        CLEAN.replace("live", "Live").replace("2.5", "$2.50"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(dotenv, saved):
    dotenv(CLEAN)
    clean = read_settings()
    dotenv(saved)
    assert read_settings() == clean
    assert (clean.live, clean.budget_usd) == (True, 2.5)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (("# clé\n" + CLEAN).encode("cp1252"), "not UTF-8"),
        ("LOOPKIT_MODE=yes", "must be `simulated` or `live`"),
        (CLEAN.replace("2.5", "2,50"), "LOOPKIT_BUDGET_USD"),
        (CLEAN.replace("2.5", "nan"), "LOOPKIT_BUDGET_USD"),
        (CLEAN.replace("2.5", "-1"), "LOOPKIT_BUDGET_USD"),
        (CLEAN.replace("USD=", "USD: "), "line 3"),
        (CLEAN.replace("USD=", 'USD="'), "line 3"),
        (CLEAN.replace("BUDGET_USD", "BUDGET"), "LOOPKIT_BUDGET is not a setting"),
        ("LOOPKIT_MODE=live", "there is no key"),
        (CLEAN.replace("KEY=", "KEY=“"), "curly quote"),
        ("LOOPKIT_MODEL=claude-3-haiku-20240307", "retired"),
    ],
)
def test_a_bad_setting_is_named_and_the_key_is_not(dotenv, saved, cause):
    dotenv(saved)
    with pytest.raises(SetupError, match=cause) as raised:
        loopkit.connect()
    assert "made-up" not in str(raised.value)


def test_the_saved_key_beats_the_shell_and_stays_out_of_the_environment(dotenv, monkeypatch):
    dotenv(CLEAN)
    assert "made-up" not in repr(read_settings()) + repr(os.environ)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-work-key")
    monkeypatch.setenv("LOOPKIT_MODE", "simulated")
    assert (read_settings().key, read_settings().live) == ("sk-made-up-0123456789", False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=60) | st.text(max_size=30).map(lambda text: f"LOOPKIT_BUDGET_USD={text}".encode()))
def test_any_file_gives_safe_settings_or_advice(dotenv, content):
    dotenv(content)
    with suppress(SetupError):
        found = read_settings()
        assert not found.live
        assert 0 <= found.budget_usd < float("inf")


@pytest.mark.parametrize(
    "line",
    [
        "anthropic_api_key=sk-made-up",
        "ANTHROPIC_KEY=sk-made-up",
        "CLAUDE_API_KEY=sk-made-up",
        "KEY=sk-ant-made-up",
        '$env:ANTHROPIC_API_KEY="sk-made-up"',
        "ANTHROPIC_API_KEY=\nsk-made-up",
        'ANTHROPIC_API_KEY=\n"sk-ant-made-up"',
    ],
)
def test_a_key_line_that_is_nearly_right_never_switches_to_the_shells_key(dotenv, monkeypatch, line):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-work-key")
    dotenv(f"LOOPKIT_MODE=live\n\n{line}\n")
    with pytest.raises(SetupError, match=f"line {3 + line.count(chr(10))}: .*ANTHROPIC_API_KEY=") as raised:
        loopkit.connect()
    assert "made-up" not in str(raised.value)


def test_other_lines_leave_the_saved_key_alone(dotenv, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-work-key")
    dotenv(CLEAN + "ANTHROPIC_ADMIN_KEY=sk-ant-admin\nOPENAI_API_KEY=sk-other\nANTHROPIC_API_KEY=\n")
    assert read_settings().key == "sk-made-up-0123456789"


@pytest.mark.parametrize(
    "start", ["LOOPKIT_MODEL=", "LOOPKIT_MODEL=claude-haiku-4-5 ", "LOOPKIT_MODE=live\nLOOPKIT_MODEL="]
)
def test_a_key_pasted_as_the_model_is_not_printed(dotenv, monkeypatch, capsys, start):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-work-key")
    dotenv(f"{start}sk-ant-made-up\n")
    with pytest.raises(SetupError, match="LOOPKIT_MODEL holds a key") as raised:
        loopkit.connect()
    assert "made-up" not in str(raised.value) + capsys.readouterr().out


@pytest.mark.parametrize("name", ["LOOPKIT_BUDGET", "LOOPKT_BUDGET_USD"])
def test_a_misspelt_budget_stops_live_mode(dotenv, monkeypatch, name):
    dotenv(f"{CLEAN}{name}=0.10")
    with pytest.raises(SetupError, match=f"{name} is not a setting"):
        loopkit.connect()
    dotenv(CLEAN)
    monkeypatch.setenv(name, "0.10")
    with pytest.raises(SetupError, match=f"{name} is not a setting"):
        loopkit.connect()


def test_the_banner_names_the_file_that_it_read(dotenv, tmp_path, capsys):
    dotenv(CLEAN)
    loopkit.connect()
    assert str(tmp_path / ".env") in capsys.readouterr().out
