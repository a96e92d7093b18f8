"""The notebooks under test, and the lesson, claims and solutions that belong to each."""

import re
from importlib import import_module
from pathlib import Path

import nbformat

from loopkit.workbook.folders import notebooks_in, shipped_folder

ROOT = Path(__file__).resolve().parents[2]
FURTHER_IN_READING_ORDER = ["caching", "streaming", "long-runs", "boundary"]
NOTEBOOKS = notebooks_in(shipped_folder())
CONCEPTS = [path for path in NOTEBOOKS if path.parent == shipped_folder()]
FURTHER = [shipped_folder() / "further" / f"{name}.ipynb" for name in FURTHER_IN_READING_ORDER]
LESSONS = CONCEPTS + FURTHER  # Each has the five stages.


def lesson_name(path):
    return path.stem.lstrip("0123456789-").replace("-", "_")


def lesson_of(path):
    return import_module(f"loopkit.lessons.{lesson_name(path)}")


def cases_of(path):
    return import_module(f"lessons.{lesson_name(path)}")


def specs_of(path):
    """The lesson's PredictionSpec for each cell that asks one, by the cell's id."""
    found = {
        cell.id: re.search(r"predict\(lesson\.(\w+)\)", cell.source) for cell in nbformat.read(path, 4).cells
    }
    return {cell: getattr(lesson_of(path), name[1]) for cell, name in found.items() if name}


def edited(source, edits):
    for old, new in edits.items():
        assert old in source, f"{old!r} is no longer in the code"
        source = source.replace(old, new)
    return source
