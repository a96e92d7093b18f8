"""Copying and upgrading the learner's notebooks."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support.frontend import Frontend
from support.workbook import NOTEBOOKS

from loopkit.progress.store import Store
from loopkit.workbook import copies
from loopkit.workbook.folders import default_folder, notebooks_in
from loopkit.workbook.lab import folder_and_options, last_notebook
from loopkit.workbook.merge import STILL_USED, digest, merge

# Three notebooks, with the store and the manifest, as the first release left them after they were answered,
# passed and edited. Each edited or added cell holds one of MARKS.
FIRST_RELEASE = Path(__file__).with_name("workbook-first-release.zip")
MARKS = ("# mine, in", "My note on", "Remember this")

NAME = "01-lesson.ipynb"
OLD = {"text": "Old text", "setup": "a = 1", "gone": "b = 2", "modify": "print(a)", "make": "def f(): ..."}
NEW = {"text": "New text", "setup": "a = 3", "new": "c = 4", "modify": "print(c)", "make": "def f(x): ..."}


def write(path, sources):
    cells = [
        (new_markdown_cell if name == "text" else new_code_cell)(source, id=name)
        for name, source in sources.items()
    ]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)


def change(path, how):
    notebook = json.loads(path.read_bytes())
    how(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def edit(path, **sources):
    change(path, lambda book: [c.update(source=sources.get(c["id"], c["source"])) for c in book["cells"]])


def cells_of(path):
    notebook = nbformat.reads(path.read_text(encoding="utf-8"), 4)
    nbformat.validate(notebook)
    return notebook.cells


def code_of(path):
    return [cell.source for cell in cells_of(path) if cell.cell_type == "code"]


def backups_of(folder):
    return [path.read_bytes() for path in (folder / "before-upgrade").rglob("*.ipynb")]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A copy of OLD, when NEW ships."""
    monkeypatch.setattr(copies, "shipped_folder", lambda: tmp_path / "shipped")
    write(tmp_path / "shipped" / NAME, OLD)
    assert f"Copied: {NAME}" in str(copies.refresh(tmp_path / "my cahier é"))
    write(tmp_path / "shipped" / NAME, NEW)
    return tmp_path / "my cahier é" / NAME


def test_new_cells_arrive_and_the_learners_stay(mine):
    edit(mine, make="def f(): return 'é'")
    change(mine, lambda book: book["cells"].insert(3, new_code_cell("added = 1")))
    change(mine, lambda book: book["cells"][1]["outputs"].append(new_output("stream", text="stale")))
    previous = mine.read_bytes()
    said = str(copies.refresh(mine.parent))
    assert f"Upgraded {NAME}: 5 cells new or changed, 2 of yours kept" in said
    assert "before-upgrade" in said
    assert code_of(mine) == ["a = 3", "added = 1", "c = 4", "print(c)", "def f(): return 'é'"]
    text, *_, note, make = cells_of(mine)
    assert (text.source, make.id) == ("New text", "make")
    assert NEW["make"] in note.source
    assert b"stale" not in mine.read_bytes()
    assert backups_of(mine.parent) == [previous]

    upgraded = mine.read_bytes()
    assert not copies.refresh(mine.parent).upgrades
    assert mine.read_bytes() == upgraded


def test_an_edited_lesson_cell_is_kept_as_text_beside_the_new_one(mine):
    edit(mine, text="Old text, my note", setup="a = 2", gone="b = 5")
    copies.refresh(mine.parent)
    assert code_of(mine) == list(NEW.values())[1:]
    kinds = {cell.source: cell.cell_type for cell in cells_of(mine)}
    assert [kinds[text] for text in ("a = 2", "b = 5", "Old text, my note")] == ["raw", "raw", "markdown"]


def test_a_kept_cell_still_gets_the_names_that_it_used(mine):
    setup = "a = 1\nimport os\nimport functools\n@functools.cache\ndef twice(x):\n    return 2 * x\nprint(a)"
    edit(mine, setup=setup, modify="def show(os):\n    print(twice(a + b) + os)\nshow(1)")
    copies.refresh(mine.parent)
    assert "import os" not in "".join(code_of(mine))
    with Frontend(mine, mine.parent) as notebook:
        assert notebook.run_all().text("modify") == "11"


@pytest.mark.parametrize("modify", ["%pip list\nprint(b)", "%%time\nprint(b)", "b = b + 1", "await f(b)"])
def test_names_are_found_in_any_cell_that_a_kernel_runs(mine, modify):
    edit(mine, gone="# why\nb: int = 2", modify=modify)
    copies.refresh(mine.parent)
    assert f"{STILL_USED}# why\nb: int = 2" in code_of(mine)


def test_a_kept_cell_that_no_longer_fits_does_not_stop_the_run(mine):
    edit(mine, modify="print(a.name_of_old_lesson)")
    copies.refresh(mine.parent)
    with Frontend(mine, mine.parent) as notebook:
        notebook.run_all()
        assert notebook.cells["modify"].outputs[0].ename == "AttributeError"
        assert notebook.cells["make"].execution_count


def test_no_starter_comes_back_to_override_the_cell_that_replaced_it(mine):
    change(mine, lambda book: book["cells"][-1].update(id="pasted", source="def f(): return 1"))
    copies.refresh(mine.parent)
    assert code_of(mine)[-1] == "def f(): return 1"


def without_ids(text):
    book = json.loads(text)
    cells = [{key: value for key, value in cell.items() if key != "id"} for cell in book["cells"]]
    return json.dumps(book | {"cells": cells, "nbformat_minor": 4}).encode()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"a = 1"', '"a = 1 \\r\\n"').encode(),
        lambda text: text.replace('"id": "gone"', '"id": "0"').encode(),
        without_ids,
    ],
)
def test_an_oddly_saved_notebook_is_upgraded_like_a_clean_one(mine, save):
    edit(mine, make="mine = 1")
    mine.write_bytes(save(mine.read_text(encoding="utf-8")))
    copies.refresh(mine.parent)
    assert code_of(mine) == ["a = 3", "c = 4", "print(c)", "mine = 1"]


@pytest.mark.parametrize("content", [b"", b"\xff half", b"[]", b'{"cells": [1]}', b'{"worksheets": []}'])
def test_a_damaged_notebook_is_named_and_left_alone(mine, content):
    mine.write_bytes(content)
    write(copies.shipped_folder() / "further" / "extra.ipynb", NEW)
    said = str(copies.refresh(mine.parent))
    assert f"Not upgraded: {NAME} is not a valid notebook" in said
    assert "Copied: further/extra.ipynb" in said
    assert mine.read_bytes() == content


def test_a_notebook_is_not_upgraded_unless_its_previous_file_can_be_kept(mine):
    (mine.parent / "before-upgrade").write_text("a file, where the folder should be")
    previous = mine.read_bytes()
    assert f"Not copied or upgraded: {NAME}" in copies.refresh(mine.parent).problems[0]
    assert mine.read_bytes() == previous


def test_the_shipped_notebooks_are_never_written(mine):
    shipped = (copies.shipped_folder() / NAME).read_bytes()
    copies.refresh(copies.shipped_folder())
    assert (copies.shipped_folder() / NAME).read_bytes() == shipped


IDS = st.sampled_from(["setup", "first", "modify", "make", "other"])
SOURCES = st.sampled_from(["", "a = 1", "b = a", "import c", "c.d(", "%time a", "\0"])
VERSIONS = st.dictionaries(IDS, SOURCES)


@given(VERSIONS, VERSIONS, st.lists(st.tuples(IDS, SOURCES)))
def test_no_merge_loses_typed_text_or_a_lesson_cell(old, new, theirs):
    def cells(pairs):
        return [new_code_cell(source, id=name) for name, source in pairs]

    merged = merge(cells(theirs), cells(new.items()), {cell.id: digest(cell) for cell in cells(old.items())})
    typed = {source for _, source in theirs} - {*old.values(), *new.values()}
    assert typed <= {cell["source"] for cell in merged}
    ids = [cell["id"] for cell in merged]
    assert len(set(ids)) == len(ids)
    lesson = [name for name in new if name not in ("modify", "make")]
    assert [name for name in ids if name in lesson] == lesson


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(FIRST_RELEASE, tmp_path / "workbook")
    return tmp_path / "workbook"


def typed_in(paths):
    sources = ["".join(cell["source"]) for path in paths for cell in json.loads(path.read_bytes())["cells"]]
    typed = [source for source in sources if not source.startswith(STILL_USED)]
    return sorted(source for source in typed if any(mark in source for mark in MARKS))


def test_a_workbook_of_the_first_release_is_upgraded_and_runs_with_nothing_lost(released):
    worked = notebooks_in(released)
    typed, previous = typed_in(worked), [path.read_bytes() for path in worked]
    with closing(sqlite3.connect(Store(released).path)) as db:
        answers = db.execute("SELECT version, choice, correct FROM answers").fetchall()
        passes = dict(db.execute("SELECT exercise, code FROM passes"))
    assert len(typed) > 15 and answers and passes

    assert len(copies.refresh(released).upgrades) == len(worked)
    assert typed_in(worked) == typed
    assert sorted(backups_of(released)) == sorted(previous)
    assert len(notebooks_in(released)) == len(NOTEBOOKS)
    assert Store(released).passes() == passes
    for path in worked:
        with Frontend(path, path.parent, has_learner=True) as notebook:
            notebook.run_all()
            assert "Fraction(1, 3)" in map(notebook.text, notebook.cells), "it needs the learner's import"
    records = Store(released).records()
    assert {(key, each.answer.choice, each.correct) for key, each in records.items()} == set(answers)
    assert Store(released).passes().keys() >= passes.keys()


def test_a_lost_manifest_changes_nothing(released, tmp_path):
    other = shutil.copytree(released, tmp_path / "other", ignore=shutil.ignore_patterns(".loopkit"))
    for folder in (released, other):
        copies.refresh(folder)
    assert list(map(code_of, notebooks_in(other))) == list(map(code_of, notebooks_in(released)))


KILLED = """
import os, pathlib, signal, sys
from loopkit.workbook import copies
steps = iter(range(int(sys.argv[2]), -1, -1))
def maybe_die(event, arguments):
    if (event == "os.rename" or (event == "open" and arguments[1] == "w")) and not next(steps):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(maybe_die)
copies.refresh(pathlib.Path(sys.argv[1]))
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize("step", range(5))  # Before and after each write of the first notebook's upgrade.
def test_a_kill_in_mid_upgrade_loses_nothing(released, step):
    worked = notebooks_in(released)
    typed, previous = typed_in(worked), [path.read_bytes() for path in worked]
    killed = subprocess.run([sys.executable, "-B", "-c", KILLED, released, str(step)])
    assert killed.returncode == -signal.SIGKILL
    assert typed_in(worked) == typed
    copies.refresh(released)
    assert typed_in(worked) == typed
    assert sorted(backups_of(released)) == sorted(previous)


def test_the_lab_opens_where_the_learner_stopped_even_after_an_upgrade(released):
    worked = notebooks_in(released)
    for path, saved_at in zip(worked, (1e9, 1e9 + 2, 1e9 + 1), strict=True):
        os.utime(path, (saved_at, saved_at))
    copies.refresh(released)
    assert last_notebook(released) == worked[1].name


def test_a_command_finds_the_workbook_from_any_folder_inside_it(released, monkeypatch):
    (released / "practice" / "my files").mkdir()
    for inside in (".", "practice", "practice/my files", ".."):
        monkeypatch.chdir(released / inside)
        assert default_folder().samefile(released)


@pytest.mark.parametrize(
    ("typed", "folder", "options"),
    [
        ("mine --port 1", "mine", "--port 1"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("-y mine", "mine", "-y"),
        ("--port=1 mine --debug", "mine", "--port=1 --debug"),
        ("--port 1", "workbook", "--port 1"),
    ],
)
def test_the_folder_may_stand_among_jupyters_options(typed, folder, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert folder_and_options(typed.split()) == (Path(folder), options.split())
