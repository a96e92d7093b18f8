"""A learner's code on its way from notebook to notebook, and into a file."""

import subprocess
import sys
import textwrap
from contextlib import contextmanager, suppress

import pytest
from primm.loop_styles import LOOP, STEPS, STYLES, TABLE, TYPES
from support.frontend import Frontend
from support.serving import serving
from support.workbook import CONCEPTS

from loopkit.lessons import content_blocks, returning_results
from loopkit.progress.store import Store

PLAIN = TYPES + STEPS + TABLE + LOOP
SAVE = "from loopkit.lessons.capstone import save\nsave('{}.py')"
KEY = "sk-ant-api03-" + "made-up" * 5

ASK_EACH = """
import importlib, sys, anthropic
sys.modules["loopkit"] = None
client = anthropic.Anthropic(api_key="made-up", base_url=sys.argv[1])
schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
tools = [{"name": "get_weather", "description": "Get the weather in a city.", "input_schema": schema}]
for name in sys.argv[2:]:
    outcome = importlib.import_module(name).run_agent(
        client, "What is the weather in Oslo?", tools, {"get_weather": lambda city: "9C"},
        model="claude-haiku-4-5", max_tokens=300,
    )
    assert (len(outcome.usage), "9C" in outcome.text) == (2, True), name
"""


@contextmanager
def opened(number, folder):
    with Frontend(CONCEPTS[number - 1], folder, has_learner=True) as notebook:
        notebook.run("setup")
        yield notebook


def passes(notebook, *cells):
    for cell in cells:
        notebook.run("make", cell)
    return "checks passed" in notebook.run("check")


def started(notebook, arguments='"mine"'):
    notebook.run("make", f"lesson.make.start({arguments})")
    return notebook.cells["make"].source


def test_ten_styles_pass_arrive_as_typed_and_run_alone(tmp_path):
    with opened(8, tmp_path) as eighth:
        for name, cells in STYLES.items():
            with opened(7, tmp_path) as seventh:
                assert passes(seventh, *cells), (name, seventh.text("check"))
            carried = started(eighth)
            assert all(cell.strip() in carried for cell in cells), carried
            eighth.run("make")
            assert "Your loop is in" in eighth.run("check", SAVE.format(name)), name
            assert carried.partition("\n")[2] in (tmp_path / f"{name}.py").read_text(encoding="utf-8")
    with serving() as address:
        subprocess.run([sys.executable, "-c", ASK_EACH, address, *STYLES], cwd=tmp_path, check=True)


def test_the_newest_pass_is_offered_and_older_ones_stay_within_reach(tmp_path):
    store = Store(tmp_path)
    store.record_pass("14-refusals", "older = 1")
    store.record_pass("13-pause-turn", "newer = 2")
    store.record_pass("15-truncation", "later_stage = 3")
    with opened(14, tmp_path) as notebook:
        assert started(notebook) == "newer = 2"
        assert "passed in notebook 13" in notebook.text("make")
        assert 'start("mine", 1): notebook 14' in notebook.run("make", "lesson.make.start()")
        assert started(notebook, '"mine", 1') == "older = 1"
        assert started(notebook, '"mine", 9') == 'lesson.make.start("mine", 9)'
        notebook.run("make", '# Above\nlesson.make.start("reference")  # my note')
        assert notebook.cells["make"].source.startswith("# Above\n# my note\n")


def test_an_import_does_not_take_the_place_of_the_kept_code(tmp_path):
    (tmp_path / "helper.py").write_text(PLAIN)
    with opened(7, tmp_path) as notebook:
        assert passes(notebook, PLAIN)
        assert passes(notebook, "from helper import *\nfrom helper import run_agent")
        assert "no copy of it was kept" in notebook.text("check")
        assert started(notebook) == PLAIN.strip()


def error_of(notebook, source):
    """Under `%%time`, IPython 8 shows an error although the cell succeeds."""
    with suppress(AssertionError):
        notebook.run("make", source)
    return notebook.cells["make"].outputs[-1].ename


@pytest.mark.parametrize("magic", ["", "%%time\n"])
def test_only_code_that_ran_is_kept_or_saved(tmp_path, magic):
    with opened(7, tmp_path) as notebook:
        notebook.run("make", PLAIN)
        assert error_of(notebook, f"{magic}import jsno\n{PLAIN}# never ran") == "ModuleNotFoundError"
        assert passes(notebook)
        assert "did not see that code" in notebook.text("check")
        assert "Nothing was saved" in notebook.run("make", SAVE.format("loop"))
        assert started(notebook) == PLAIN.strip()

        assert error_of(notebook, f"\n\n{magic}{PLAIN}# this ran\n1 / 0") == "ZeroDivisionError"
        assert passes(notebook)
        assert "did not see that code" not in notebook.text("check")
        assert "# this ran\n" in started(notebook)
        notebook.run("make")


def test_a_cell_that_was_pasted_with_an_indent_is_kept(tmp_path):
    with opened(7, tmp_path) as notebook:
        assert passes(notebook, textwrap.indent(PLAIN, "    "))
        assert started(notebook) == PLAIN.strip()


def test_no_key_reaches_the_store_or_the_file(tmp_path):
    (tmp_path / "key.txt").write_text("secret-from-a-file")
    keys = f"with open('key.txt') as f: API_KEY = f.read()\nOTHER = '{KEY}'  # {KEY}\n"
    with opened(7, tmp_path) as notebook:
        assert passes(
            notebook, keys + PLAIN.replace("    for _ in", "    assert API_KEY and OTHER\n    for _ in")
        )
        assert "holds an API key" in notebook.text("check")
        assert "Your loop is in" in notebook.run("make", SAVE.format("loop"))
    for written in (Store(tmp_path).path.read_bytes(), (tmp_path / "loop.py").read_bytes()):
        assert b"f.read()" in written
        assert b"secret-from-a-file" not in written
        assert b"made-up" not in written


def test_a_trial_request_is_not_sent_again(tmp_path):
    trial = 'print(run_agent(client, "Hello", [], {}, model=MODEL, max_tokens=99).text)'
    with opened(7, tmp_path) as notebook:
        assert passes(notebook, PLAIN + trial)
    with opened(8, tmp_path) as notebook:
        assert f"# {trial}" in started(notebook)
        notebook.run("make")
        assert "Your loop is in" in notebook.run("check", SAVE.format("loop"))
        assert notebook.run("check", "import loopkit\nloopkit.exchanges(client)") == "[]"


def test_a_pass_that_the_notebook_has_lost_is_offered(tmp_path):
    mine = "# My own.\n" + content_blocks.make.solution.read_text(encoding="utf-8")
    with opened(3, tmp_path) as notebook:
        assert not passes(notebook, "def split_reply(response): return '', []")
        assert "passed this exercise before" not in notebook.text("check")
        assert passes(notebook, mine)
    with opened(3, tmp_path) as notebook:
        assert not passes(notebook, "def split_reply(response): return '', []")
        assert "copy the code that passed. # My own." in notebook.text("check")
        assert started(notebook) == mine.strip()


def test_a_cure_that_the_clinic_has_lost_is_offered(tmp_path):
    Store(tmp_path).record_pass("clinic-13", "# My cure.")
    cells = {
        "repair": "PATIENT = 13\ndef ask(*_, **__): ...",
        "check": "from loopkit.lessons import clinic\nclinic.check()",
    }
    with Frontend(cells, tmp_path, has_learner=True) as notebook:
        assert "copy the code that passed. # My cure." in notebook.run_all().text("check")


def test_a_modify_and_the_learners_names_leave_each_other_alone(tmp_path):
    with opened(8, tmp_path) as notebook:
        notebook.cells["make"].source = "def result_for(call, handlers): ...\nrequest = question = 'mine'"
        notebook.run_all().run("modify")
        assert notebook.run("check", "result_for(1, 2), request, question") == "(None, 'mine', 'mine')"


def test_a_helper_that_a_later_cell_replaced_is_named(tmp_path):
    with opened(7, tmp_path) as notebook:
        assert not passes(notebook, PLAIN, "BRANCHES = {}")
        assert "replaced your BRANCHES" in notebook.text("check")


def test_earlier_makes_are_brought_in_and_travel_with_the_loop(tmp_path):
    mine = "# My own.\n" + content_blocks.make.solution.read_text(encoding="utf-8")
    Store(tmp_path).record_pass(content_blocks.make.name, mine)
    Store(tmp_path).record_pass(returning_results.make.name, "def answer_calls(*_): 'Fails today.'")
    with opened(7, tmp_path) as notebook:
        shown = notebook.run("make", "lesson.make.bring_helpers()")
        helpers = notebook.cells["make"].source
        assert "split_reply: your code from notebook 3" in shown
        assert "answer_calls: the reference from notebook 6" in shown
        assert mine.strip() in helpers
        assert passes(notebook, PLAIN.replace('"done", text,', '"done", split_reply(reply)[0],'))
        assert started(notebook).startswith(mine)
        assert "def tool_spec" in helpers and "def tool_spec" not in notebook.cells["make"].source
