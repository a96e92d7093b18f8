import shutil
import subprocess
import sys
import zipfile

import pytest
from support.workbook import NOTEBOOKS, ROOT


def test_the_wheel_holds_the_workbook_and_nothing_private(tmp_path):
    for folder in ("loopkit", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    private = [".env", "loopkit/.env", "notebooks/.env", "notebooks/.loopkit/progress.sqlite3"]
    for name in [*private, "notebooks/practice/.ipynb_checkpoints/clinic-checkpoint.ipynb"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("private")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
    assert [name for name in names if "/." in f"/{name}"] == []
    assert sum(name.startswith("loopkit/notebooks/") and name.endswith(".ipynb") for name in names) == len(
        NOTEBOOKS
    )
    assert "loopkit/primm/views/templates/style.css" in names


@pytest.mark.parametrize("arguments", [["--help"], ["doctor", "-"], ["progress", str(ROOT / "notebooks")]])
def test_quick_commands_import_neither_the_sdk_nor_jupyter(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "loopkit", *arguments]
    run = subprocess.run(
        command, input='[{"role": "user", "content": "Hi"}]', capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"anthropic", "IPython", "ipywidgets", "jupyterlab"}
