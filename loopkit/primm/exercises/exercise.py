"""A Make exercise: its checks, hints and solution, and the code that a learner can start from."""

import ast
import pprint
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from anthropic import Anthropic, AsyncAnthropic
from ipywidgets import Button, HBox

from loopkit.primm.exercises.cells import cells_run
from loopkit.primm.exercises.checking import Check, Namespace, Result, load_offline, run_check
from loopkit.primm.exercises.learner_source import KEY_REMOVED, History, join_cells
from loopkit.primm.kernel import learner_store, running_cell, shell
from loopkit.primm.views.elements import View, code, columns, details, note, render, stack
from loopkit.primm.views.output_area import OutputArea
from loopkit.primm.views.transcript import transcript
from loopkit.progress.store import Pass
from loopkit.workbook.folders import workbook_link_prefix

MOST_COMPARED_CHARACTERS = 1500
FAILED_EDIT = "The cell with your newest code stopped with an error, so the checks did not see that code."
REPLACED = "A cell that you ran later replaced your `{}`. If you did not mean that, run your own cell again."
ONLY_IMPORTED = "Your pass counts. Its code is not in a cell of this notebook, so no copy of it was kept."
HAS_KEY = "Your code holds an API key, which was left out of the copy that is kept. Move the key to `.env`."

_hints_shown: dict[str, int] = {}


@dataclass(frozen=True, repr=False)
class Exercise:
    name: str  # its key in the learner's progress: the notebook's file stem
    needs: Sequence[str]  # the names that the learner defines
    checks: Sequence[Check]
    hints: Sequence[str]
    solution: Path
    follows: "Exercise | None" = None  # the stage of the loop that this one extends
    uses: Sequence["Exercise"] = ()  # the earlier Makes whose functions this one calls
    is_scoreboard: bool = False  # run every check, instead of stopping at the first failure

    def grade(self, code: Namespace, seed: int | None = None) -> list[Result]:
        """One result for each check."""
        if missing := [name for name in self.needs if name not in code]:
            message = f"There is no `{missing[0]}` yet. Write it above and run that cell, then this one."
            return [Result(check, "not attempted", message) for check in self.checks]
        results = []
        goes_on = True
        for check in self.checks:
            result = run_check(check, code, seed) if goes_on else Result(check, "not run")
            results.append(result)
            goes_on = result.status == "passed" or (self.is_scoreboard and not result.timed_out)
        return results

    def check(self) -> None:
        """Run the checks on what the notebook has defined. A pass is saved with its code."""
        results, history, store = self.grade(shell().user_ns), kernel_history(), learner_store()
        warnings = [FAILED_EDIT] if history.has_failed_edit(self.needs) else []
        parts = [self.report(results)]
        if not _all_passed(results):
            warnings += map(REPLACED.format, history.replaced_names(self.needs))
            own = [each for each in self._passes() if each.exercise == self.name]
            parts += [render("exercise.html", "earlier_pass", code=code(each.code)) for each in own[-1:]]
        elif store:
            store.record_pass(self.name, source := history.source(self.needs))
            about_copy = HAS_KEY if KEY_REMOVED in source else "" if source else ONLY_IMPORTED
            warnings += [about_copy, store.error_message]
        OutputArea(stack(*(note(text, "warn") for text in warnings if text), *parts))
        self._offer_help()

    def report(self, results: Sequence[Result]) -> View:
        macro = "scoreboard" if self.is_scoreboard else "first_failure"
        return render("exercise.html", macro, results=results, evidence=_evidence, up=workbook_link_prefix())

    def start(self, source: Literal["mine", "reference", ""] = "", version: int | None = None) -> None:
        """Fill this cell with the learner's passing code, or with the previous stage's reference."""
        if source not in ("mine", "reference", ""):
            raise ValueError('start() takes "mine" or "reference".')
        versions = dict(enumerate(self._passes(), start=1))
        if source == "reference" and self.follows:
            fill_cell(self.follows._reference())
        elif source == "mine" and (mine := versions.get(version or len(versions))):
            fill_cell(mine.code, render("exercise.html", "origin", mine=mine, exercise=self, all=versions))
        else:
            store = learner_store()
            error = store.error_message if store and not store.passes() else ""
            values = {"exercise": self, "versions": versions, "code": code, "when": _time_of, "error": error}
            OutputArea(render("exercise.html", "offer", **values))

    def bring_helpers(self) -> None:
        """Turn this cell into the code of the Makes in `uses`, and run it."""
        own = [(exercise, exercise._passing_code()) for exercise in self.uses]
        sources = [mine or exercise._reference() for exercise, mine in own]
        if _replace_cell(join_cells(sources)):
            for source in sources:  # One by one, so that a loop takes along only those that it calls.
                shell().run_cell(source).raise_error()
            OutputArea(render("exercise.html", "helpers", own=own))

    def _reference(self) -> str:
        return self.solution.read_text(encoding="utf-8")

    def _passes(self) -> list[Pass]:
        """Of this stage and the earlier ones, oldest first."""
        store, names = learner_store(), self._stage_names()
        passes = store.pass_history() if store else []
        return [each for each in passes if each.exercise in names and each.code]

    def _passing_code(self) -> str:
        """The newest pass, if it stands alone and passes the checks as they are today."""
        for mine in self._passes()[-1:]:
            loading, loaded = load_offline(mine.code)
            if loading.status == "passed" and _all_passed(self.grade(loaded)):
                return mine.code
        return ""

    def _stage_names(self) -> list[str]:
        return [self.name, *(self.follows._stage_names() if self.follows else [])]

    def _offer_help(self) -> None:
        hint, solution = Button(), Button(description="Show the solution")
        OutputArea(HBox([hint, solution]).add_class("lk-help"))
        hints_area, solution_area = OutputArea(), OutputArea()

        def show_hints(count: int) -> None:
            _hints_shown[self.name] = count
            hint.disabled = count == len(self.hints)
            hint.description = "No more hints" if hint.disabled else f"Hint {count + 1} of {len(self.hints)}"
            if count:
                hints_area.show(stack(*(note(f"Hint {n + 1}. {self.hints[n]}") for n in range(count))))

        show_hints(_hints_shown.get(self.name, 0))
        hint.on_click(lambda _: show_hints(min(_hints_shown[self.name] + 1, len(self.hints))))
        solution.on_click(lambda _: solution_area.show(code(self._reference().strip())))


def kernel_history() -> History:
    values = list(shell().user_ns.items())
    clients = [name for name, value in values if isinstance(value, Anthropic | AsyncAnthropic)]
    return History(cells_run(), clients)


def fill_cell(source: str, origin: View | str = "") -> None:
    if _replace_cell(source):
        OutputArea(stack(note("This cell now holds the code. Make your changes, then run it."), origin))


def _replace_cell(source: str) -> bool:
    """Refuses if the learner has typed code in the running cell. Their comments are kept."""
    cell = running_cell()["code"]
    statements = ast.parse(shell().transform_cell(cell)).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        OutputArea(note("This cell holds other code, which would be lost. Use a new cell for this.", "warn"))
        return False
    comments = "".join(f"{comment}\n" for comment in re.findall(r"#.*", cell))
    shell().set_next_input(comments + source.strip(), replace=True)
    return True


def _all_passed(results: Sequence[Result]) -> bool:
    return all(result.status == "passed" for result in results)


def _time_of(mine: Pass) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(mine.at))


def _evidence(result: Result) -> View:
    parts = []
    if result.compared:
        shown = {"Expected": result.compared["expected"], "Yours": result.compared["got"]}
        parts.append(columns({title: code(_pretty(value)) for title, value in shown.items()}))
    if result.traceback:
        parts.append(code(result.traceback, tone="bad"))
    if result.printed:
        parts.append(details("What your code printed", code(result.printed.rstrip())))
    if result.exchanges:
        parts.append(transcript(result.exchanges))
    return stack(*parts)


def _pretty(value: object) -> str:
    text = repr(value) if isinstance(value, str) else pprint.pformat(value, width=60, sort_dicts=False)
    return text if len(text) <= MOST_COMPARED_CHARACTERS else text[:MOST_COMPARED_CHARACTERS] + " …"
