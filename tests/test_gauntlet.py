import ast
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lessons.errors_and_retries import ALSO_RIGHT
from support.workbook import ROOT, edited

from loopkit import scenarios, simulate
from loopkit.lessons.capstone import make
from loopkit.lessons.errors_and_retries import solution
from loopkit.lessons.loop_checks import TOOLS
from loopkit.lessons.the_loop.exercise import make as first_stage
from loopkit.primm.exercises.checking import load
from loopkit.simulator.models import DEFAULT_MODEL
from loopkit.simulator.scenarios import call, say, search

REFERENCE = make.solution.read_text(encoding="utf-8")
CAPSTONE = nbformat.read(ROOT / "notebooks" / "practice" / "capstone.ipynb", 4)

NAIVE_FAILURES = {
    7: ("08", "Only one handler was ever running"),
    8: ("12", "ended the whole run"),
    9: ("12", "a tool that does not exist"),
    10: ("12", "ended the whole run"),
    11: ("12", "Content is a string or a list of blocks"),
    12: ("11", "does not take `serial`"),
    13: ("07", "Raise `CallLimit`"),
    14: ("09", "same call got the same result"),
    16: ("09", 'That is "empty"'),
    17: ("09", "held no call"),
    18: ("13", "paused in the middle of its turn"),
    19: ("14", "A refusal is a 200"),
    20: ("14", "This refusal had text"),
    21: ("15", 'That is "truncated"'),
    22: ("15", "cut a call short"),
    23: ("16", 'That is "stopped"'),
    24: ("16", 'That is "invalid"'),
    25: ("07", "Its last branch must raise"),
    26: ("17", "the fourth would have worked"),
    27: ("17", "Raise after request 4"),
}


def failures(source, seed=0):
    results = make.grade(load(source), seed)
    assert len(results) == 27
    return {number: result for number, result in enumerate(results, start=1) if result.status != "passed"}


@pytest.mark.parametrize("seed", range(20))
def test_the_reference_passes_all_27(seed):
    assert failures(REFERENCE, seed) == {}


def test_a_loop_written_differently_passes_all_27():
    assert failures(ALSO_RIGHT) == {}


def test_the_reference_is_short_and_stands_alone():
    imports = [
        node for node in ast.walk(ast.parse(REFERENCE)) if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    packages = {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}
    assert packages - sys.stdlib_module_names == {"anthropic"}
    assert len(REFERENCE.splitlines()) <= 140


def test_the_naive_loop_fails_each_scenario_for_its_own_reason():
    naive = next(cell.source for cell in CAPSTONE.cells if cell.id == "naive")
    failed = failures(f"{naive}\nrun_agent = naive_agent")
    assert failed.keys() == NAIVE_FAILURES.keys()
    for number, (notebook, reason) in NAIVE_FAILURES.items():
        assert failed[number].check.notebook.startswith(notebook)
        assert reason in failed[number].message


def stages():
    stage = make.follows
    while stage:
        yield stage
        stage = stage.follows


@pytest.mark.parametrize("stage", list(stages()), ids=lambda stage: stage.name)
def test_each_stage_passes_all_that_has_been_taught_so_far(stage):
    failed = failures(stage.solution.read_text(encoding="utf-8"))
    assert all(result.check.notebook > stage.name for result in failed.values())
    assert bool(failed) == (stage is not make.follows)
    assert stage is not first_stage or len(failed) == 18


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
        (26, {"attempts: int = 4": "attempts: int = 3"}),
        (27, {".with_options(max_retries=0)": ""}),
    ],
)
def test_the_scenarios_that_the_naive_loop_does_not_probe_can_fail_too(number, edits):
    assert number in failures(edited(REFERENCE, edits))


LOOKUP = call("look_up", key="K-1")
REPLIES = [
    say("Here it is."),
    say("Let me look.", LOOKUP),
    say(search("rain", finished=False)),
    say("Cut", LOOKUP, stop_reason="max_tokens"),
    say("Cut", stop_reason="model_context_window_exceeded"),
    say("<end>"),
    say(LOOKUP, "Over <end>"),
    scenarios.quiet_end_turn(),
    scenarios.refusal("I can", LOOKUP),
    scenarios.schema_failure(LOOKUP),
    scenarios.overloaded(),
]


@given(st.lists(st.sampled_from(REPLIES), max_size=3), st.sampled_from([None, "claude-opus-4-8"]))
def test_the_reference_can_always_be_asked_another_question(replies, fallback):
    client = simulate(*replies, then=say("Here it is."))
    settings = {
        "model": DEFAULT_MODEL,
        "max_tokens": 500,
        "stop_sequences": ["<end>"],
        "sleep": lambda _: None,
    }
    counter, history = iter(range(100)), []
    handlers = {"look_up": lambda key: next(counter)}
    for _ in range(len(replies) + 1):
        outcome = solution.run_agent(
            client, "Where is it?", TOOLS, handlers, history=history, fallback_model=fallback, **settings
        )
        history = outcome.messages
    assert outcome.status == "done"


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
    assert "27 passed" in done.stdout


def test_pytest_explains_each_failure_of_a_bad_file(tmp_path):
    edits = {"reply.stop_sequence": "None", 'Outcome("invalid"': 'Outcom("invalid"'}
    done = run_pytest(tmp_path, edited(REFERENCE, edits))
    assert done.returncode == 1
    for piece in [
        "2 failed, 25 passed",
        "test_gauntlet[23-the-second-of-two-markers-fires]",
        "read `reply.stop_sequence`",
        "Yours:    None",
        "Request 1: 200 stop_sequence",
        "Taught in 16-stop-sequences.ipynb",
        'return Outcom("invalid"',
    ]:
        assert piece in done.stdout
    assert "checking.py" not in done.stdout
