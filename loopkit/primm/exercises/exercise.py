"""A Make exercise: its checks, hints and solution, and the code that a learner can start from."""

import ast
import pprint
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ipywidgets import Button, HBox

from loopkit.primm.exercises.checking import LOADED_MODULE, Check, Namespace, Result, load, run_check
from loopkit.primm.exercises.learner_source import gather
from loopkit.primm.kernel import learner_store, running_cell, shell
from loopkit.primm.views.elements import View, code, columns, details, note, render, stack
from loopkit.primm.views.output_area import OutputArea
from loopkit.primm.views.transcript import transcript
from loopkit.workbook.folders import workbook_link_prefix

MOST_COMPARED_CHARACTERS = 1500
LAST_CELL_FAILED = (
    "The last cell that you ran ended in an error. If it holds your code, these checks may have seen an "
    "earlier version."
)
NOT_ALONE = (
    'Your pass counts, but `start("mine")` cannot take this version along: copied out of the notebook, it '
    "fails as shown below. Put all that it uses in its own cell, as plain definitions and imports by name, "
    "and check again."
)

_hints_shown: dict[str, int] = {}


@dataclass(frozen=True, repr=False)
class Exercise:
    name: str  # its key in the learner's progress: the notebook's file stem
    needs: Sequence[str]  # the names that the learner defines
    checks: Sequence[Check]
    hints: Sequence[str]
    solution: Path
    follows: "Exercise | None" = None  # the stage of the loop that this one extends
    is_first_stage: bool = False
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
            can_go_on = self.is_scoreboard and not result.timed_out
            goes_on = result.status == "passed" or can_go_on
        return results

    def failure_alone(self, source: str) -> Result | None:
        """What goes wrong first when `source` has no notebook around it."""
        code: dict[str, object] = {"__name__": LOADED_MODULE}
        loading = run_check(Check("It loads", lambda _: code.update(load(source))), code)
        results = self.grade(code) if loading.status == "passed" else [loading]
        return next((result for result in results if result.status != "passed"), None)

    def check(self) -> None:
        """Run the checks on what the notebook has defined. A pass is saved with its code."""
        results = self.grade(shell().user_ns)
        parts = [] if shell().last_execution_succeeded else [note(LAST_CELL_FAILED, "warn")]
        parts.append(self.report(results))
        if all(result.status == "passed" for result in results) and (store := learner_store()):
            source = self.learner_code()
            if (self.follows or self.is_first_stage) and (failure := self.failure_alone(source)):
                parts += [note(NOT_ALONE, "warn"), code(failure.traceback or failure.message)]
                source = store.passes().get(self.name, "")
            store.record_pass(self.name, source)
            parts += [note(store.error_message, "warn")] if store.error_message else []
        OutputArea(stack(*parts))
        self._offer_help()

    def report(self, results: Sequence[Result]) -> View:
        macro = "scoreboard" if self.is_scoreboard else "first_failure"
        return render("exercise.html", macro, results=results, evidence=_evidence, up=workbook_link_prefix())

    def learner_code(self) -> str:
        """What the notebook has defined for this exercise, with all that it seems to use."""
        ipython = shell()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The cells gave their warnings when they ran.
            return gather(self.needs, ipython.history_manager.input_hist_parsed, ipython.user_ns)

    def start(self, source: Literal["mine", "reference", ""] = "") -> None:
        """Fill this cell with the learner's newest passing code, or with the previous stage's reference."""
        store = learner_store()
        passes = store.passes() if store else {}
        mine = next((stage for stage in self._stages() if passes.get(stage.name)), None)
        if source not in ("mine", "reference", ""):
            raise ValueError('start() takes "mine" or "reference".')
        if source == "reference" and self.follows:
            fill_cell(self.follows.solution.read_text(encoding="utf-8"))
        elif source == "mine" and mine:
            fill_cell(passes[mine.name])
        else:
            OutputArea(
                render(
                    "exercise.html",
                    "offer",
                    exercise=self,
                    mine=mine,
                    error_message=store.error_message if store else "",
                )
            )

    def _stages(self) -> Iterator["Exercise"]:
        yield self
        if self.follows:
            yield from self.follows._stages()

    def _offer_help(self) -> None:
        hint, solution = Button(), Button(description="Show the solution")
        OutputArea(HBox([hint, solution]).add_class("lk-help"))
        hints_slot, solution_slot = OutputArea(), OutputArea()

        def show_hints(count: int) -> None:
            _hints_shown[self.name] = count
            hint.disabled = count == len(self.hints)
            hint.description = "No more hints" if hint.disabled else f"Hint {count + 1} of {len(self.hints)}"
            if count:
                hints_slot.show(stack(*(note(f"Hint {n + 1}. {self.hints[n]}") for n in range(count))))

        show_hints(_hints_shown.get(self.name, 0))
        hint.on_click(lambda _: show_hints(min(_hints_shown[self.name] + 1, len(self.hints))))
        solution.on_click(
            lambda _: solution_slot.show(code(self.solution.read_text(encoding="utf-8").strip()))
        )


def fill_cell(source: str) -> None:
    """Replace the running cell with `source`, unless the learner has typed code in it. Comments are kept."""
    cell = running_cell()["code"]
    statements = ast.parse(shell().transform_cell(cell)).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        OutputArea(
            note(
                "This cell holds other code, which would be lost. Move this call to a cell of its own.",
                "warn",
            )
        )
        return
    comments = [line for line in cell.splitlines(keepends=True) if line.lstrip().startswith("#")]
    shell().set_next_input("".join(line.rstrip() + "\n" for line in comments) + source.strip(), replace=True)
    OutputArea(note("This cell now holds the code. It has not run yet: make your changes, then run it."))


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
