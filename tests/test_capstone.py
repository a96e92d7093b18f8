import os
import re
import shutil
import socket
import subprocess
import sys

import nbformat
import pytest
from support.frontend import Frontend
from support.workbook import ROOT, edited

from loopkit.lessons.capstone import make, tools
from loopkit.lessons.capstone.saving import save_source
from loopkit.lessons.capstone.scripts import ON_THE_TOOL_RUNNER, SCRIPTS
from loopkit.lessons.capstone.widget import GUARD, comparison, run_gauntlet
from loopkit.primm.exercises.checking import load

CAPSTONE = ROOT / "notebooks" / "practice" / "capstone.ipynb"
CELLS = {cell.id: cell.source for cell in nbformat.read(CAPSTONE, 4).cells}
LOOP, TOOLS = (exercise.solution.read_text(encoding="utf-8") for exercise in (make, tools))

OTHER_TOOLS = """
import json, re

def search_notes(notes, query):
    matches = lambda text: all(re.search(re.escape(word), text, re.I) for word in query.split())
    found = {key: text.partition("\\n")[0] for key, text in notes.items() if matches(text)}
    return json.dumps(found, indent=1) if found else "Nothing found."

def get_note(notes, note_id):
    return notes[note_id]
"""

WITHOUT_LOOPKIT = """
import sys
sys.modules["loopkit"] = None
import my_loop
print(my_loop.run_agent.__name__)
"""


def complaint(source, seed=0):
    return next(
        (result.message for result in tools.grade(load(source), seed) if result.status != "passed"), ""
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("source", [TOOLS, OTHER_TOOLS], ids=["reference", "other"])
def test_right_tools_pass(source, seed):
    assert complaint(source, seed) == ""


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"text.splitlines()[0]": "text"}, "You returned the whole note"),
        ({": {text.splitlines()[0]}": ""}, "Give each note's first line"),
        ({"in text.lower()": "in text.lower().splitlines()[0]"}, "anywhere in a note"),
        ({"query.lower()": "query", "text.lower()": "text"}, "Upper and lower case"),
        ({"query.lower()": "query"}, "Upper and lower case"),
        ({"notes.items()": "{'note-1': 'Order'}.items()"}, "that you are given"),
        ({"note_id: str)": "note_id: str, /)"}, "TypeError"),
        ({'"\\n".join(hits)': "hits and str([tuple(hit.split(': ')) for hit in hits])"}, "a line of its own"),
        ({'f"No note mentions {query}."': "str(hits)"}, "Say in words"),
        ({"all(": "any("}, "every word of the query"),
        ({' or f"No note mentions {query}."': ""}, "Say in words"),
        ({'f"No note mentions {query}."': "hits[0]"}, "a result, not an error"),
        ({"raise LookupError": "return str"}, "Raise, so that"),
        ({"no note {note_id}": "no such note"}, "should name the id"),
    ],
)
def test_each_mistake_in_the_tools_draws_its_own_message(edits, message):
    assert message in complaint(edited(TOOLS, edits))


def test_run_all_writes_no_file(tmp_path):
    with Frontend(CAPSTONE, tmp_path) as notebook:
        notebook.run_all()
        assert "Not attempted" in notebook.text("tools-check")
    assert not list(tmp_path.iterdir())


def test_a_learner_builds_the_assistant_and_takes_the_loop_away(tmp_path):
    with Frontend(CAPSTONE, tmp_path, has_learner=True) as notebook:
        notebook.cells["tools"].source = OTHER_TOOLS
        notebook.run("setup")
        notebook.run("make", 'lesson.make.start("reference")')
        notebook.run_all()
        assert "Using your tools" in notebook.text("handlers")
        assert "42 of 42 passed" in notebook.text("check")
        assert "Using your loop" in notebook.text("assistant")
        assert "passes 42 of 42" in notebook.text("save")

        own_helpers = LOOP.replace("call_tool", "assistant").replace("run_calls(", "total(")
        notebook.cells["make"].source = own_helpers
        notebook.run_all()
        assert re.search("Using your loop.*Opening hours", notebook.text("assistant"))
        assert (tmp_path / "my_loop.py").read_text(encoding="utf-8") == own_helpers

        notebook.run("make", edited(LOOP, {"reply.usage)": "exchanges(client)[-1].usage)"}))
        assert "relies on from loopkit" in notebook.run("save", 'lesson.save("other.py")')
    assert not (tmp_path / "other.py").exists()
    alone = subprocess.run(
        [sys.executable, "-c", WITHOUT_LOOPKIT], cwd=tmp_path, capture_output=True, text=True
    )
    assert alone.stdout.strip() == "run_agent", alone.stderr


def test_saving_again_updates_the_file_and_keeps_each_earlier_one(tmp_path):
    path, versions = tmp_path / "min løkke.py", [LOOP, LOOP, f"{LOOP}# second\n", f"{LOOP}# third\n"]
    shown = [repr(save_source(source, path)) for source in versions]
    assert "is now min løkke.py.2.bak" in shown[-1]
    assert {file.name: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()} == {
        "min løkke.py": versions[3],
        "min løkke.py.1.bak": versions[0],
        "min løkke.py.2.bak": versions[2],
    }


def test_saving_sends_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        client = f"anthropic.Anthropic(api_key='made-up', base_url='{address}', timeout=1, max_retries=0)"
        shown = repr(save_source(f"{LOOP}import anthropic\n{client}.models.list()", tmp_path / "loop.py"))
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "or the network" in shown


def test_the_notebooks_pytest_command_works_in_a_clone(tmp_path):
    text = CELLS["pytest-text"]
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (folder := tmp_path / "workbook" / "practice").mkdir(parents=True)
    (folder / "my_loop.py").write_text(LOOP, encoding="utf-8")
    (folder / "test_my_loop.py").write_text(re.search(r"```python\n(.*?)```", text, re.S)[1])
    command = re.search(r"`pytest (.*?)`", text)[1].split()
    # -I leaves the current folder off the path, as the `pytest` command does.
    subprocess.run([sys.executable, "-I", "-m", "pytest", *command, "-k", "01"], cwd=folder, check=True)


def test_a_file_that_holds_no_loop_is_never_replaced(tmp_path):
    (path := tmp_path / "notes.py").write_text("# mine")
    assert "something other than a loop" in repr(save_source(LOOP, path))
    assert path.read_text() == "# mine"


def test_an_unfinished_loop_is_saved_with_its_true_score(tmp_path):
    unfinished = edited(LOOP, {"reply.stop_sequence": "None"})
    shown = repr(save_source(unfinished, tmp_path / "loop.py"))
    assert "passes 41 of 42" in shown
    assert shown.count("✗ failed") == 1


@pytest.mark.parametrize(
    ("source", "name", "reason"),
    [
        (f"{LOOP}\ndef helper():\n    import loopkit.doctor\n", "loop.py", "without loopkit"),
        (f"{LOOP}\nLIMIT = missing\n", "loop.py", "NameError"),
        (LOOP, "json.py", "does not import"),
        (LOOP, "nowhere/loop.py", "cannot be written"),
    ],
    ids=["loopkit", "missing name", "hides a module", "missing folder"],
)
def test_what_cannot_be_saved_gets_a_reason_and_no_file(tmp_path, source, name, reason):
    assert reason in repr(save_source(source, tmp_path / name))
    assert not list(tmp_path.iterdir())


def test_the_notebook_prints_the_scripts_that_the_buttons_write():
    printed = re.findall(r"`(\w+\.py)`[^`]*```python\n(.*?)```", CELLS["scripts"], re.S)
    assert dict(printed) == SCRIPTS


def test_a_button_never_replaces_or_runs_another_program(tmp_path):
    assert "no my_loop.py" in run_gauntlet(tmp_path / "notes_on_my_loop.py")["error"]
    (path := tmp_path / "notes_on_the_runner.py").write_text("# mine")
    assert "holds another program" in repr(comparison({path.name: run_gauntlet(path)}))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["# mine"]


def test_a_script_with_an_address_of_its_own_cannot_reach_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as simulator, socket.create_server(("127.0.0.1", 0)) as other:
        other.setblocking(False)
        connects = [f"socket.create_connection({each.getsockname()})" for each in (simulator, other)]
        (tmp_path / "script.py").write_text("import socket\n" + "\nprint('allowed')\n".join(connects))
        env = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{simulator.getsockname()[1]}"}
        done = subprocess.run(
            [sys.executable, GUARD, "script.py"], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        with pytest.raises(BlockingIOError):
            other.accept()
    assert done.stdout.strip() == "allowed" and "only to the simulator" in done.stderr


def with_status(report, status):
    return {each["scenario"] for each in report["scenarios"] if each["status"] == status}


@pytest.mark.thorough
def test_the_saved_loop_passes_from_outside(tmp_path):
    (tmp_path / "my_loop.py").write_text(LOOP, encoding="utf-8")
    report = run_gauntlet(tmp_path / "notes_on_my_loop.py")
    assert not with_status(report, "failed")
    assert {"calls without end", "refusal", "two calls"} <= with_status(report, "passed")


@pytest.mark.thorough
def test_the_tool_runner_leaves_the_cap_and_the_endings_to_its_caller(tmp_path):
    report = run_gauntlet(tmp_path / "notes_on_the_runner.py")
    endings = {"refusal", "cut off by max_tokens", "context window full", "unknown stop reason"}
    assert with_status(report, "failed") == {"calls without end", *endings}
    assert {"reply stored whole", "two calls", "unknown tool", "cut-off call"} <= with_status(
        report, "passed"
    )
    assert "refusal ✗ failed" in repr(comparison({"runner": report}))


@pytest.mark.thorough
def test_the_notebooks_repair_of_the_tool_runner_passes(tmp_path):
    check = re.search(r"```python\n(.*?)```", CELLS["outside-goal"], re.S)[1]
    repair = {"tool_runner(": "tool_runner(max_iterations=10,", "print(": f"{check}print("}
    (path := tmp_path / "notes_on_the_runner.py").write_text(edited(ON_THE_TOOL_RUNNER, repair))
    report = run_gauntlet(path)
    assert not with_status(report, "failed") and "calls without end" in with_status(report, "passed")
