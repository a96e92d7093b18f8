"""Where a learner stands: their progress, set against the questions that their notebooks ask today."""

import ast
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from loopkit.primm.progress import Record, Store
from loopkit.primm.question import Question
from loopkit.workbook import notebooks_in

CONFIDENT = 4


@dataclass(frozen=True)
class Page:
    path: str
    predictions: int
    answered: int
    right: int
    make: str  # "passed", "3 passed", "to do", or "" where there is no exercise

    @property
    def is_done(self) -> bool:
        return self.answered == self.predictions and self.make != "to do"


@dataclass(frozen=True)
class Standing:
    pages: list[Page]
    records: list[Record]  # of the predictions as they are worded today
    trouble: str

    @property
    def next_page(self) -> Page | None:
        return next((page for page in self.pages if not page.is_done), None)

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
        lines = [self.trouble, ""] if self.trouble else []
        lines.append(f"{'Notebook':32}{'Answered':10}{'Right':7}Make")
        for page in self.pages:
            counts = f"{page.answered} of {page.predictions}" if page.predictions else "-"
            right = str(page.right) if page.answered else "-"
            lines.append(f"{page.path.removesuffix('.ipynb'):32}{counts:10}{right:7}{page.make or '-'}")
        if self.calibration:
            lines += ["", "Confidence  Right"]
            lines += [f"{level:<12}{right} of {total}" for level, (right, total) in self.calibration.items()]
        if self.confidently_wrong:
            lines += ["", "Confidently wrong, and so worth another look:"]
            lines += [f"- {record.question}" for record in self.confidently_wrong]
        lines += ["", f"Next: {self.next_page.path}" if self.next_page else "All done."]
        return "\n".join(lines)


def read_standing(folder: Path) -> Standing:
    notebooks = notebooks_in(folder)
    if not notebooks:
        raise ValueError(
            f"There is no workbook in {folder}. Name its folder, or make one with `loopkit lab`."
        )
    store = Store(folder)
    records, passes = store.records(), store.passes()
    pages, current = [], set[str]()
    for path in notebooks:
        calls = list(_calls(path))
        versions = {question.version for question in _questions(calls)}
        own = {version: records[version] for version in versions if version in records}
        current |= own.keys()
        make = _exercise_state(path.stem, {ast.unparse(call.func) for call in calls}, passes)
        right = sum(record.correct is True for record in own.values())
        if versions or make:
            pages.append(Page(path.relative_to(folder).as_posix(), len(versions), len(own), right, make))
    return Standing(
        pages, [record for version, record in records.items() if version in current], store.trouble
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


def _questions(calls: list[ast.Call]) -> Iterator[Question]:
    for call in calls:
        match call:
            case ast.Call(ast.Name("predict" | "choose_two"), [ast.Constant(str(text)), ast.Dict(keys), *_]):
                yield Question(text, tuple(str(key.value) for key in keys if isinstance(key, ast.Constant)))
