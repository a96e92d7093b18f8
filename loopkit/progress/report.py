"""The learner's stored answers and passes, compared with what the lessons ask today."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from loopkit.progress.answers import CONFIDENT, Question
from loopkit.progress.store import Record, Store
from loopkit.workbook.folders import OPTIONAL_FOLDER, notebooks_in, shipped_folder


@dataclass(frozen=True)
class NotebookProgress:
    path: str
    predictions: int
    records: list[Record]  # of the predictions as they are worded today
    passed: list[bool]  # one for each exercise

    @property
    def is_optional(self) -> bool:
        return self.path.startswith(f"{OPTIONAL_FOLDER}/")

    @property
    def is_done(self) -> bool:
        return len(self.records) == self.predictions and all(self.passed)

    @property
    def columns(self) -> list[str]:
        """Answered, right, and exercises passed."""
        return [
            f"{len(self.records)} of {self.predictions}" if self.predictions else "-",
            str(sum(record.correct is True for record in self.records)) if self.records else "-",
            f"{sum(self.passed)} of {len(self.passed)}" if self.passed else "-",
        ]


@dataclass(frozen=True)
class Report:
    notebooks: list[NotebookProgress]
    error_message: str

    @property
    def next_notebook(self) -> NotebookProgress | None:
        return next((each for each in self.notebooks if not each.is_done and not each.is_optional), None)

    @property
    def calibration(self) -> dict[int, tuple[int, int]]:
        """Right answers and all judged answers, for each confidence that was used."""
        judged = [record for each in self.notebooks for record in each.records if record.correct is not None]
        asked = Counter(record.answer.confidence for record in judged)
        right = Counter(record.answer.confidence for record in judged if record.correct)
        return {level: (right[level], asked[level]) for level in range(1, 6) if asked[level]}

    @property
    def confidently_wrong(self) -> list[tuple[NotebookProgress, Record]]:
        wrong = [(each, r) for each in self.notebooks for r in each.records if r.correct is False]
        return [(each, record) for each, record in wrong if (record.answer.confidence or 0) >= CONFIDENT]

    def __str__(self) -> str:
        lines = [self.error_message, ""] if self.error_message else []
        headers = ["Notebook", "Answered", "Right", "Exercises passed"]
        rows = [[each.path.removesuffix(".ipynb"), *each.columns] for each in self.notebooks]
        lines += ["{:32}{:10}{:7}{}".format(*row) for row in [headers, *rows]]
        if self.calibration:
            lines += ["", "Confidence  Right"]
            lines += [f"{level:<12}{right} of {total}" for level, (right, total) in self.calibration.items()]
        if self.confidently_wrong:
            lines += ["", "You were sure of these, and wrong:"]
            lines += [f"- {each.path}: {record.question}" for each, record in self.confidently_wrong]
        lines += ["", f"Next: {self.next_notebook.path}" if self.next_notebook else "All done."]
        return "\n".join(lines)


def read_report(folder: Path) -> Report:
    if not notebooks_in(folder):
        raise ValueError(
            f"There is no workbook in {folder}. Name its folder, or make one with `loopkit lab`."
        )
    store, shipped = Store(folder), shipped_folder()
    records, passes = store.records(), store.passes()
    notebooks = []
    for path in notebooks_in(shipped):
        asked = list(_asked_in(path))
        versions = [each.version for each in asked if isinstance(each, Question)]
        own = [records[version] for version in versions if version in records]
        passed = [each in passes for each in asked if isinstance(each, str)]
        notebooks.append(NotebookProgress(path.relative_to(shipped).as_posix(), len(versions), own, passed))
    return Report(notebooks, store.error_message)


def _asked_in(notebook: Path) -> Iterator[Question | str]:
    """Its questions, and its exercises by name. The lesson is parsed, as importing the SDK takes a second."""
    lesson = Path(__file__).parents[1] / "lessons" / notebook.stem.lstrip("0123456789-").replace("-", "_")
    sources = (path.read_bytes() for path in sorted(lesson.glob("*.py")))
    trees = (ast.parse(source) for source in sources if re.search(rb"(Spec|Exercise|Patient)\(", source))
    for call in (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)):
        match getattr(call.func, "id", ""), {keyword.arg: keyword.value for keyword in call.keywords}:
            case "PredictionSpec", {"question": ast.Constant(str(text)), "options": ast.Dict(keys)}:
                yield Question(text, tuple(str(key.value) for key in keys if isinstance(key, ast.Constant)))
            case "Exercise", {"name": ast.Constant(str(name))}:
                yield name
            case "Exercise", {"name": ast.Name("NOTEBOOK")}:
                yield notebook.stem
            case "Patient", {"number": ast.Constant(int(number))}:
                yield f"clinic-{number}"
