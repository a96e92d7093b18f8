import json
import shutil
from pathlib import Path

import pytest
from support.workbook import NOTEBOOKS, ROOT

from loopkit.workbook import copies
from loopkit.workbook.lab import folder_and_options

FIRST, SECOND, THIRD = (path.name for path in NOTEBOOKS[:3])


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "notebooks", tmp_path / "shipped")
    monkeypatch.setattr(copies, "shipped_folder", lambda: folder)
    return folder


@pytest.fixture
def mine(tmp_path, shipped):
    folder = tmp_path / "my cahier é"
    assert f"Copied: {len(NOTEBOOKS)} notebooks" in copies.refresh(folder)
    return folder


def change(path, how):
    notebook = json.loads(path.read_bytes())
    how(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def upgrade(shipped):
    for name in (FIRST, SECOND, THIRD):
        change(shipped / name, lambda notebook: notebook["cells"][0]["source"].append(" New."))


def first_code_cell(notebook):
    return next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")


@pytest.mark.parametrize(
    "touch",
    [
        lambda path: change(path, lambda notebook: first_code_cell(notebook)["source"].append("# mine")),
        lambda path: change(
            path, lambda notebook: first_code_cell(notebook)["outputs"].append({"text": "x"})
        ),
        lambda path: path.write_bytes(b"\xff half a file"),
    ],
)
def test_an_upgrade_refreshes_only_what_is_untouched(shipped, mine, touch):
    touch(mine / FIRST)
    change(mine / SECOND, lambda notebook: notebook["metadata"].update(language_info={"name": "python"}))
    touched = (mine / FIRST).read_bytes()
    assert "Refreshed" not in copies.refresh(mine)
    upgrade(shipped)
    said = copies.refresh(mine)
    assert f"not touched them: {SECOND}, {THIRD}\n" in said
    assert f"ships now: {FIRST}\n" in said
    assert (mine / FIRST).read_bytes() == touched
    assert (mine / SECOND).read_bytes() == (shipped / SECOND).read_bytes()
    (mine / FIRST).unlink()
    assert f"Copied: {FIRST}" in copies.refresh(mine)


def test_with_no_record_of_the_copies_nothing_is_overwritten(shipped, mine):
    (mine / ".loopkit" / "copies.json").write_text("[1")
    before = (mine / FIRST).read_bytes()
    upgrade(shipped)
    assert f"ships now: {FIRST}, {SECOND}, {THIRD}" in copies.refresh(mine)
    assert (mine / FIRST).read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "folder", "options"),
    [
        ("mine --port 1", "mine", "--port 1"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--port=1 mine --debug", "mine", "--port=1 --debug"),
        ("--port 1", "workbook", "--port 1"),
    ],
)
def test_the_folder_may_stand_among_jupyters_options(typed, folder, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert folder_and_options(typed.split()) == (Path(folder), options.split())
