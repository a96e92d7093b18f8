"""A learner's loop shares its notebook's namespace, so lesson cells keep to names of their own."""

import ast

import nbformat
import pytest
from support.workbook import FURTHER, LESSONS, NOTEBOOKS, lesson_of

from loopkit.statements import DEFINITIONS, Cell, statements_of

GIVEN_TO_THE_LOOP = {"is_block", "drop_unfinished"}
# A Modify cell that a learner edited in the first release stays through upgrades, and calls these.
CALLED_BY_EDITED_CELLS = {
    "07": {"agent", "route"},
    "09": {"run_until"},
    "11": {"replies_to"},
    "12": {"dispatch"},
    "13": {"attempt"},
    "14": {"summarise"},
    "17": {"mailer", "retried"},
}


def code_cells(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return {cell.id: statements_of(Cell(cell.id, cell.source)) for cell in cells}


def holds_the_loop(path):
    return path in FURTHER or "run_agent" in getattr(getattr(lesson_of(path), "make", None), "needs", ())


def ordinary(names):
    return {name for name in names if not name.lower().startswith("demo")}


@pytest.mark.parametrize("path", [*filter(holds_the_loop, NOTEBOOKS)], ids=lambda path: path.stem)
def test_functions_of_a_lesson_have_names_that_no_learner_picks(path):
    defined = {
        node.name
        for cell_id, statements in code_cells(path).items()
        for statement in statements
        for node in ast.walk(statement.node)
        if cell_id not in ("make", "tools") and isinstance(node, DEFINITIONS) and node.name in statement.binds
    }
    assert ordinary(defined) - GIVEN_TO_THE_LOOP - CALLED_BY_EDITED_CELLS.get(path.stem[:2], set()) == set()


@pytest.mark.parametrize(
    "path", [path for path in NOTEBOOKS if "make" in code_cells(path)], ids=lambda path: path.stem
)
def test_no_cell_after_the_make_binds_or_needs_an_ordinary_name(path):
    cells = code_cells(path)
    later = [
        statement for cell_id in list(cells)[list(cells).index("make") + 1 :] for statement in cells[cell_id]
    ]
    assert ordinary(name for statement in later for name in statement.binds) == set()
    bound = {name for cell_id in cells.keys() - {"setup"} for each in cells[cell_id] for name in each.binds}
    assert ordinary(name for statement in later for name in statement.reads & bound) <= {"STRONG"}


@pytest.mark.parametrize("path", [*filter(holds_the_loop, LESSONS)], ids=lambda path: path.stem)
def test_a_modify_needs_no_ordinary_name_from_another_cell(path):
    cells = code_cells(path)
    bound = {
        name
        for cell_id in cells.keys() - {"setup", "helpers"}
        for each in cells[cell_id]
        for name in each.binds
    }
    own = {name for statement in cells["modify"] for name in statement.binds}
    read = {name for statement in cells["modify"] for name in statement.reads} & bound - own
    assert ordinary(read) <= {"first", "second", *CALLED_BY_EDITED_CELLS.get(path.stem[:2], [])}
