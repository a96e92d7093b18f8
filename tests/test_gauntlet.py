import ast
import subprocess
import sys

import nbformat
import pytest
from anthropic import APIError, BadRequestError
from hypothesis import given
from hypothesis import strategies as st
from lessons.errors_and_retries import ALSO_RIGHT, OWN_RETRIES
from support.workbook import ROOT, edited

from loopkit import scenarios, simulate
from loopkit.kit import as_json, blocks_of, exchanges
from loopkit.lessons.capstone import make
from loopkit.lessons.capstone.exercise import SCENARIOS
from loopkit.lessons.errors_and_retries import solution
from loopkit.lessons.loop_checks import TOOLS
from loopkit.primm.exercises.checking import load, run_check
from loopkit.simulator.models import DEFAULT_MODEL
from loopkit.simulator.scenarios import call, say, search

REFERENCE = make.solution.read_text(encoding="utf-8")
CAPSTONE = nbformat.read(ROOT / "notebooks" / "practice" / "capstone.ipynb", 4)

NAIVE_FAILURES = {
    7: ("08", "had to wait for the slow first call"),
    8: ("12", "ended the whole run"),
    9: ("12", "a tool that does not exist"),
    10: ("12", "ended the whole run"),
    11: ("12", "Content is a string or a list of blocks"),
    12: ("10", "does not take `first_choice`"),
    13: ("07", "Raise `CallLimit`"),
    14: ("09", "same call got the same result"),
    16: ("09", 'That is "empty"'),
    17: ("09", "held no call"),
    18: ("13", "was paused"),
    19: ("14", "A refusal is a 200"),
    20: ("14", "This refusal had text"),
    21: ("15", 'That is "truncated"'),
    22: ("15", "cut off a call"),
    23: ("16", 'That is "stopped"'),
    24: ("16", 'That is "invalid"'),
    25: ("07", "Its last branch must raise"),
    30: ("09", "your loop stopped there"),
    31: ("11", "does not take `serial`"),
    32: ("12", "tell blocks from data"),
    33: ("12", "calling it ran nothing"),
    34: ("13", "your loop stopped there. Send it back"),
    35: ("13", "had a `container`"),
    36: ("14", "A refusal is a 200"),
    37: ("14", "does not take `fallback_model`"),
    38: ("15", "it can be increased"),
    39: ("16", 'That is "stopped"'),
    41: ("17", "without `.messages`"),
    42: ("17", "should raise `CallLimit`"),
}


def failures(source, seed=0):
    results = make.grade(load(source), seed)
    assert len(results) == 42
    return {number: result for number, result in enumerate(results, start=1) if result.status != "passed"}


def test_the_gauntlet_holds_every_check_of_run_agent():
    in_gauntlet = {part for parts in SCENARIOS.values() for part in parts}
    left_out = [check.title for check in make.follows.checks if check.run not in in_gauntlet]
    assert all(title.startswith(("`run_calls`", "`call_tool`")) for title in left_out)


@pytest.mark.parametrize(
    "source", [ALSO_RIGHT, edited(REFERENCE, OWN_RETRIES)], ids=["another style", "retries of its own"]
)
def test_a_loop_written_differently_passes(source):
    assert failures(source) == {}


def test_the_reference_is_short_and_stands_alone():
    imports = [
        node for node in ast.walk(ast.parse(REFERENCE)) if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    packages = {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}
    assert packages - sys.stdlib_module_names == {"anthropic"}
    assert len(REFERENCE.splitlines()) <= 170


def test_the_naive_loop_fails_each_scenario_for_its_own_reason():
    naive = next(cell.source for cell in CAPSTONE.cells if cell.id == "naive")
    failed = failures(f"{naive}\nrun_agent = demo_naive_agent")
    assert failed.keys() == NAIVE_FAILURES.keys()
    for number, (notebook, reason) in NAIVE_FAILURES.items():
        assert failed[number].check.notebook.startswith(notebook)
        assert reason in failed[number].message


def test_a_loop_saved_from_the_first_release_fails_only_for_its_faults():
    failed = failures((ROOT / "tests" / "lessons" / "first_release_loop.txt").read_text(encoding="utf-8"))
    assert set(range(1, 43)) - failed.keys() == {*range(1, 29), 37}


@pytest.mark.parametrize(
    ("number", "edits"),
    [
        (1, {'return Outcome("done", text,': 'return Outcome("done", "",'}),
        (2, {"range(max_calls)": "range(max_calls - 1)"}),
        (3, {"match reply.stop_reason": 'match "end_turn" if "DONE" in text else reply.stop_reason'}),
        (4, {'"content": reply.content}': '"content": calls or reply.content}'}),
        (5, {'if block.type == "text")': 'if block.type == "text")[:11]'}),
        (6, {"[*history, {": "[{"}),
        (15, {'result["content"] for': "None for"}),
        (26, {"client.messages": "client.with_options(max_retries=0).messages"}),
        (27, {"client.messages": "client.with_options(max_retries=999).messages"}),
        (28, {"    try:\n        for": '    request.pop("system", None)\n    try:\n        for'}),
        (29, {" or len(calls) == 1": ""}),
        (32, {"all(map(is_block, value))": "False"}),
        (37, {'case "refusal" if fallback_model': 'case "refusal" if False'}),
        (40, OWN_RETRIES | {"sleep(1)": "pass"}),
    ],
)
def test_the_scenarios_that_the_naive_loop_does_not_probe_can_fail_too(number, edits):
    assert run_check(make.checks[number - 1], load(edited(REFERENCE, edits)), 0).status == "failed"


LOOKUP, OPEN_SEARCH = call("look_up", key="K-1"), search("rain", finished=False)
REPLIES = [
    say("Here it is."),
    say("Let me look.", LOOKUP),
    say(OPEN_SEARCH),
    say(OPEN_SEARCH, LOOKUP),
    say("Cut", LOOKUP, stop_reason="max_tokens"),
    say("Cut", stop_reason="model_context_window_exceeded"),
    say("<end>"),
    say(LOOKUP, "Over <end>"),
    scenarios.quiet_end_turn(),
    scenarios.refusal("I can", LOOKUP),
    scenarios.schema_failure(LOOKUP),
    scenarios.future_stop_reason(),
    scenarios.overloaded(),
    scenarios.bad_key(),
]


@given(
    st.lists(st.sampled_from(REPLIES), max_size=5),
    st.sampled_from([DEFAULT_MODEL, "claude-sonnet-5-6"]),  # The second binds thinking to its conversation.
    st.sampled_from([None, "claude-opus-4-8"]),
)
def test_the_reference_keeps_every_result_and_can_always_be_asked_again(replies, model, fallback):
    client = simulate(*replies, then=say("Here it is."))
    settings = {"model": model, "max_tokens": 500, "stop_sequences": ["<end>"], "fallback_model": fallback}
    ran, history = [], []
    handlers = {"look_up": lambda key: ran.append(key) or len(ran)}
    for _ in range(len(replies) + 1):
        try:
            ending = solution.run_agent(client, "Where is it?", TOOLS, handlers, history=history, **settings)
        except (solution.LoopError, APIError) as error:
            ending = error
        history = ending.messages
    assert ending.status == "done"
    assert 400 not in [exchange.status for exchange in exchanges(client)]
    assert sum(len(blocks_of(message, "tool_result")) for message in as_json(history)) == len(ran)


def test_the_reference_reports_a_malformed_history_in_the_words_of_the_api():
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": ["Hello"]}]
    with pytest.raises(BadRequestError, match=r"messages\.1") as raised:
        solution.run_agent(simulate(), "Why?", TOOLS, {}, history=history, model=DEFAULT_MODEL, max_tokens=50)
    assert raised.value.messages[:2] == history


def run_pytest(folder, loop):
    """Runs the very lines that the capstone shows."""
    shown = next(cell.source for cell in CAPSTONE.cells if cell.id == "pytest-text")
    (folder / "test_my_loop.py").write_text(shown.split("```python")[1].split("```")[0], encoding="utf-8")
    (folder / "my_loop.py").write_text(loop, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "test_my_loop.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)


def test_pytest_passes_a_good_file(tmp_path):
    done = run_pytest(tmp_path, REFERENCE)
    assert done.returncode == 0, done.stdout
    assert "42 passed" in done.stdout


def test_pytest_explains_each_failure_of_a_bad_file(tmp_path):
    edits = {"reply.stop_sequence": "None", 'Outcome("invalid"': 'Outcom("invalid"'}
    done = run_pytest(tmp_path, edited(REFERENCE, edits))
    assert done.returncode == 1
    for piece in [
        "3 failed, 39 passed",
        "test_gauntlet[23-a-stop-sequence-matches]",
        "read `reply.stop_sequence`",
        "Yours:    None",
        "Request 1: 200 stop_sequence",
        "Taught in 16-stop-sequences.ipynb",
        'return Outcom("invalid"',
    ]:
        assert piece in done.stdout
    assert "checking.py" not in done.stdout
