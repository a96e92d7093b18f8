"""Work that was downloaded from the site, and what `loopkit site` refuses before it builds."""

import io
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from loopkit.cli import main
from loopkit.workbook import archive

WORK = {"01-a.ipynb": b"{}", ".loopkit/progress.sqlite3": b"\0\xff", "practice/my été.py": "é".encode()}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_work_arrives_whole_and_later_work_is_never_replaced(tmp_path):
    (file := tmp_path / "work (1).ZIP").write_bytes(zipped(WORK))
    first = archive.unpack(file)
    assert files_in(first) == WORK
    (first / "01-a.ipynb").write_text("later")
    assert archive.unpack(file) == first

    file.write_bytes(archive.pack(first))
    (first / "01-a.ipynb").write_text("latest")
    assert files_in(archive.unpack(file)) == WORK | {"01-a.ipynb": b"later"}
    assert (first / "01-a.ipynb").read_text() == "latest"


def test_no_name_leads_out_of_the_new_folder(tmp_path):
    (file := tmp_path / "work.zip").write_bytes(zipped(WORK | {"../../out.txt": b"", "/top.txt": b""}))
    assert set(files_in(archive.unpack(file))) == {*WORK, "out.txt", "top.txt"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(WORK)[:-30], "cannot be unpacked"),
        (zipped({"photo.png": b""}), "is not a workbook"),
        (zipped(WORK | {"big": bytes(2000)}), "holds more than"),
    ],
    ids=["cut off", "another zip", "too large"],
)
def test_a_bad_file_is_named_and_leaves_nothing_behind(content, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    (file := tmp_path / "work.zip").write_bytes(content)
    result = CliRunner().invoke(main, ["lab", str(file)])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [file])
    assert cause in result.output


@given(st.integers(0, len(zipped(WORK)) - 1), st.integers(0, 255))
def test_a_damaged_file_is_unpacked_or_refused_plainly(place, byte):
    damaged = bytearray(zipped(WORK))
    damaged[place] = byte
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "work.zip")).write_bytes(damaged)
        try:
            assert set(files_in(archive.unpack(file)).values()) <= set(WORK.values())
        except (ValueError, OSError):
            assert list(Path(folder).iterdir()) == [file]


def test_the_site_command_names_the_extra_that_it_needs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlite_pyodide_kernel", None)
    assert 'pip install -e ".[site]"' in CliRunner().invoke(main, ["site", str(tmp_path)]).output
