"""What a learner waits for in each notebook, in ordinary kernels. Times are round trips, so upper bounds."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from measuring import Row, seconds, under
from support.claiming import work_on
from support.frontend import Frontend
from support.workbook import NOTEBOOKS, cases_of, lesson_of

BARE_IMPORTS = {"setup": "import anthropic, ipywidgets"}
ROUNDS = 3


class Timed(Frontend):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.moves: list[float] = []

    def _comm(self, *arguments: Any) -> None:
        self.moves.append(seconds(partial(super()._comm, *arguments)))


def first_cell(notebook: Path | dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder, Frontend(notebook, folder) as frontend:
        return seconds(partial(frontend.run, "setup"))


def slowest_move_and_check(path: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder, Timed(path, folder, has_learner=True) as notebook:
        work_on(notebook, cases_of(path))
        for cell in notebook.cells:  # Every slider at its top at once.
            for model_id, state in notebook.controls(cell).items():
                if "max" in state:
                    notebook.send(cell, model_id, {"value": state["max"]})
        make = getattr(lesson_of(path), "make", None)
        if not make:
            return max(notebook.moves), 0
        notebook.run("setup", make.solution.read_text(encoding="utf-8"))
        check = seconds(partial(notebook.run, "setup", "lesson.make.check()"))
        assert 'data-status="passed"' in notebook.html("setup")
        return max(notebook.moves), check


def rows() -> Iterator[Row]:
    os.environ["PLAIN_KERNELS"] = "1"
    ratios = {
        path.stem: median(first_cell(path) / first_cell(BARE_IMPORTS) for _ in range(ROUNDS))
        for path in NOTEBOOKS
    }
    worst = max(ratios, key=ratios.__getitem__)
    measured = f"median {median(ratios.values()):.2f}×, worst {ratios[worst]:.2f}× ({worst})"
    yield Row(
        "A first cell, against `import anthropic, ipywidgets`", measured, "within 1.2×", ratios[worst] <= 1.2
    )

    moves, checks = {}, {}
    for path in NOTEBOOKS:
        runs = [slowest_move_and_check(path) for _ in range(ROUNDS)]
        moves[path.stem], checks[path.stem] = (median(column) for column in zip(*runs, strict=True))
    gauntlet = checks.pop("capstone")
    for what, times, limit in (("widget move or commit", moves, 0.1), ("exercise check", checks, 0.5)):
        worst = max(times, key=times.__getitem__)
        yield under(f"The slowest {what} ({worst})", times[worst], limit)
    yield under("The whole gauntlet", gauntlet, 2)
    del os.environ["PLAIN_KERNELS"]
