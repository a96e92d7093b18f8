"""The static site in Chromium on loopback, against the README's pip command."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from measuring import Row, seconds, under
from support.browser import PANEL, cell, chromium, command, running_lab
from support.claiming import work_on
from support.site import PageFrontend, build, static_host
from support.workbook import CONCEPTS, NOTEBOOKS, ROOT, cases_of, lesson_of

ROUNDS = 3
SECONDS_OF_READING = 4
COLD_LINK_SECONDS, TIMES_SOONER = 9.5, 5


def reach_first_prediction(page: Any, path: Path) -> None:
    """As a learner who reads nothing: the cells are started as soon as the notebook is there."""
    page.wait_for_function(f"window.jupyterapp && {PANEL}?.context?.path === {path.name!r}")
    page.wait_for_function(f"{PANEL}.sessionContext.isReady && {PANEL}.context.isReady")
    form = cell(page, "first")
    page.evaluate(
        "['run-all-above', 'run-cell'].forEach(name => jupyterapp.commands.execute(`notebook:${name}`))"
    )
    form.get_by_role("button", name="Commit").wait_for()


def from_link(browser: Any, url: str) -> float:
    with browser.new_context() as context:  # It has an empty cache.
        page = context.new_page()
        return seconds(lambda: (page.goto(url), reach_first_prediction(page, CONCEPTS[0])))


def from_pip(browser: Any, scratch: Path) -> float:
    """With pip's own cache, which favours this side."""
    clone = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    with browser.new_context() as context:
        page, start = context.new_page(), time.perf_counter()
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=clone, check=True)
        subprocess.run(
            [".venv/bin/pip", "install", "-q", "-e", "."], cwd=clone, check=True, capture_output=True
        )
        with running_lab(clone / "workbook", command=[clone / ".venv/bin/loopkit"]) as lab:
            lab.open(page, CONCEPTS[0].name)
            reach_first_prediction(page, CONCEPTS[0])
            return time.perf_counter() - start


class Timed(PageFrontend):
    slowest_move = 0.0

    def deliver(self, *arguments: Any) -> None:
        self.slowest_move = max(self.slowest_move, seconds(partial(super().deliver, *arguments)))


def waits_in(page: Any, path: Path) -> tuple[float, float, float]:
    """For the notebook to open and run its first cell, for its slowest move, and for its check."""
    time.sleep(SECONDS_OF_READING)
    start = time.perf_counter()
    with Timed(path, page) as notebook:
        notebook.run("setup")
        opened, check = time.perf_counter() - start, 0.0
        work_on(notebook, cases_of(path))
        if make := getattr(lesson_of(path), "make", None):
            notebook.run("make", make.solution.read_text(encoding="utf-8"))
            cell(page, "check")
            check = seconds(partial(command, page, "notebook:run-cell"))
        return opened, notebook.slowest_move, check


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name, static_host(Path(name)) as url, chromium() as browser:
        build(Path(name))
        times = [(from_link(browser, url), from_pip(browser, Path(name))) for _ in range(ROUNDS)]
        link, pip = (median(column) for column in zip(*times, strict=True))
        yield under("Site: from a cold link to the first prediction", link, COLD_LINK_SECONDS)
        measured = f"{pip / link:.1f}× ({pip:.0f} s)"
        yield Row("Site: sooner than the README's pip command", measured, "5×", pip / link >= TIMES_SOONER)

        with browser.new_context() as context:
            page = context.new_page()
            page.goto(url)
            reach_first_prediction(page, CONCEPTS[0])
            waits = {path.stem: waits_in(page, path) for path in NOTEBOOKS[1:]}
    for place, what in enumerate(["the next notebook and its first cell", "a widget move", "a check"]):
        column = {name: each[place] for name, each in waits.items() if each[place]}
        worst = max(column, key=column.__getitem__)
        measured = f"median {median(column.values()) * 1000:,.0f} ms, worst {column[worst] * 1000:,.0f} ms"
        yield Row(f"Site: {what}", f"{measured} ({worst})", "", True)
