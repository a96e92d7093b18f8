"""The notebook tests, which also move widgets and check claims, against nbmake, which only runs cells."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import Row, side_by_side

ROOT = Path(__file__).resolve().parents[1]


def pytest(*arguments: str, folder: Path | str) -> None:
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *arguments], cwd=folder, check=True, capture_output=True
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "notebooks", Path(copy, "notebooks"), ignore=shutil.ignore_patterns(".*"))
        ours, peer = side_by_side(
            3,
            lambda: pytest("tests/test_notebooks.py", folder=ROOT),
            lambda: pytest("--nbmake", "-n", "2", "notebooks", folder=copy),
        )
    measured = f"{ours:.1f} s against {peer:.1f} s: {peer / ours:.1f}×"
    yield Row("All notebook tests, against `pytest --nbmake -n 2`", measured, "3× faster", peer / ours >= 3)
