import re

import pytest
from support.frontend import Frontend
from support.workbook import FURTHER, cases_of

from loopkit.progress.report import read_report
from loopkit.workbook.copies import refresh

DEFINE_WHAT_THE_LAST_CELL_USES = ("setup", "bill", "obeys")


@pytest.mark.parametrize("path", FURTHER, ids=lambda path: path.stem)
def test_a_learners_own_piece_works_with_the_loop_and_its_pass_is_reported(path, tmp_path):
    refresh(tmp_path)
    copy, cases = tmp_path / "further" / path.name, cases_of(path)
    with Frontend(copy, copy.parent, has_learner=True) as notebook:
        for cell in filter(notebook.cells.__contains__, DEFINE_WHAT_THE_LAST_CELL_USES):
            notebook.run(cell)
        notebook.run("make", cases.ALSO_RIGHT)
        notebook.run("check")
        shown = notebook.run("in-the-loop")
    assert shown.startswith("Using your")
    assert re.search(cases.CLAIMS[-1].shows, shown), shown

    report = read_report(tmp_path)
    [own] = [each for each in report.notebooks if each.path == f"further/{path.name}"]
    assert (own.is_optional, own.predictions, own.passed) == (True, 2, [True])
