"""The learner's stored answers and passes, compared with what their notebooks ask today."""

import ast
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from loopkit.progress.answers import CONFIDENT, Question
from loopkit.progress.store import Record, Store
from loopkit.workbook.folders import notebooks_in


@dataclass(frozen=True)
class NotebookProgress:
    path: str
    predictions: int
    answered: int
    right: int
    make: str  # "passed", "3 passed", "to do", or "" where there is no exercise

    @property
    def is_done(self) -> bool:
        return self.answered == self.predictions and self.make != "to do"


@dataclass(frozen=True)
class Report:
    notebooks: list[NotebookProgress]
    records: list[Record]  # of the predictions as they are worded today
    error_message: str

    @property
    def next_notebook(self) -> NotebookProgress | None:
        return next((notebook for notebook in self.notebooks if not notebook.is_done), None)

    @property
    def calibration(self) -> dict[int, tuple[int, int]]:
        """Right answers and all judged answers, for each confidence that was used."""
        judged = [record for record in self.records if record.correct is not None]
        levels = {
            level: [record.correct for record in judged if record.answer.confidence == level]
            for level in range(1, 6)
        }
        return {level: (marks.count(True), len(marks)) for level, marks in levels.items() if marks}

    @property
    def confidently_wrong(self) -> list[Record]:
        return [r for r in self.records if r.correct is False and (r.answer.confidence or 0) >= CONFIDENT]

    def __str__(self) -> str:
        lines = [self.error_message, ""] if self.error_message else []
        lines.append(f"{'Notebook':32}{'Answered':10}{'Right':7}Make")
        for notebook in self.notebooks:
            counts = f"{notebook.answered} of {notebook.predictions}" if notebook.predictions else "-"
            right = str(notebook.right) if notebook.answered else "-"
            lines.append(
                f"{notebook.path.removesuffix('.ipynb'):32}{counts:10}{right:7}{notebook.make or '-'}"
            )
        if self.calibration:
            lines += ["", "Confidence  Right"]
            lines += [f"{level:<12}{right} of {total}" for level, (right, total) in self.calibration.items()]
        if self.confidently_wrong:
            lines += ["", "Confidently wrong, and so worth another look:"]
            lines += [f"- {record.question}" for record in self.confidently_wrong]
        lines += ["", f"Next: {self.next_notebook.path}" if self.next_notebook else "All done."]
        return "\n".join(lines)


def read_report(folder: Path) -> Report:
    paths = notebooks_in(folder)
    if not paths:
        raise ValueError(
            f"There is no workbook in {folder}. Name its folder, or make one with `loopkit lab`."
        )
    store = Store(folder)
    records, passes = store.records(), store.passes()
    notebooks, current = [], set[str]()
    for path in paths:
        calls = [*_calls(path), *_lesson_calls(path)]
        versions = {question.version for question in _questions(calls)}
        own = {version: records[version] for version in versions if version in records}
        current |= own.keys()
        make = _exercise_state(path.stem, {ast.unparse(call.func) for call in calls}, passes)
        right = sum(record.correct is True for record in own.values())
        if versions or make:
            notebooks.append(
                NotebookProgress(path.relative_to(folder).as_posix(), len(versions), len(own), right, make)
            )
    return Report(
        notebooks, [record for version, record in records.items() if version in current], store.error_message
    )


def _exercise_state(stem: str, called: set[str], passes: Collection[str]) -> str:
    if "lesson.make.check" in called:
        return "passed" if stem in passes else "to do"
    if "lesson.check" in called:  # Many small exercises, of which any number may be taken.
        count = sum(name.startswith(f"{stem}-") for name in passes)
        return f"{count} passed" if count else "to do"
    return ""


def _calls(notebook: Path) -> Iterator[ast.Call]:
    """A half-written cell or a damaged notebook has none."""
    with suppress(ValueError, LookupError, TypeError):
        for cell in json.loads(notebook.read_text(encoding="utf-8-sig"))["cells"]:
            if cell["cell_type"] == "code":
                with suppress(SyntaxError):
                    tree = ast.parse("".join(cell["source"]))
                    yield from (node for node in ast.walk(tree) if isinstance(node, ast.Call))


def _lesson_calls(notebook: Path) -> Iterator[ast.Call]:
    """The lesson's file is parsed and not imported, since importing the SDK takes a second."""
    lesson = notebook.stem.lstrip("0123456789-").replace("-", "_")
    with suppress(FileNotFoundError):
        tree = ast.parse((Path(__file__).parents[1] / "lessons" / lesson / "predictions.py").read_bytes())
        yield from (node for node in ast.walk(tree) if isinstance(node, ast.Call))


def _questions(calls: list[ast.Call]) -> Iterator[Question]:
    for call in calls:
        match call:
            case ast.Call(
                ast.Name("predict" | "choose_two"), [ast.Constant(str(text)), ast.Dict(keys), *_]
            ) | ast.Call(
                ast.Name("PredictionSpec"),
                keywords=[ast.keyword(_, ast.Constant(str(text))), ast.keyword(_, ast.Dict(keys)), *_],
            ):
                yield Question(text, tuple(str(key.value) for key in keys if isinstance(key, ast.Constant)))
