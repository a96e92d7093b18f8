"""The learner's progress report, and the flashcards in the order that it suggests."""

from pathlib import Path
from urllib.parse import quote

from loopkit.kit import (
    NotebookProgress,
    Report,
    View,
    bars,
    columns,
    details,
    inline,
    is_teaching,
    link,
    note,
    offer_export,
    read_report,
    stack,
    study,
    table,
    workbook_folder,
    workbook_link_prefix,
)
from loopkit.lessons.review.cards import all_cards

DECK, EXPORT_NAME = "The Loop by Hand", "loop-by-hand-cards.txt"


def _own_report() -> Report | None:
    """None in class, where this notebook is on a projector, and outside a workbook."""
    try:
        return None if is_teaching() else read_report(workbook_folder())
    except ValueError:
        return None


def standing() -> View:
    if is_teaching():
        return note("Class mode shows nobody's progress. Learners see their own here, on their own machines.")
    found = _own_report()
    if not found:
        return note("There is no workbook in this folder, so no progress to show. `loopkit lab` makes one.")
    done = [notebook.is_done for notebook in found.notebooks if not notebook.is_optional]
    upcoming = _link(found.next_notebook) if found.next_notebook else "Nothing is left."
    rows = [[_link(notebook), *notebook.columns] for notebook in found.notebooks]
    parts = [
        columns({"Done": f"{sum(done)} of {len(done)} notebooks", "Next": upcoming}),
        details("Each notebook", table(["Notebook", "Answered", "Right", "Exercises passed"], rows)),
        columns({"Confidence against accuracy": _calibration(found)}),
    ]
    if found.confidently_wrong:
        wrong = [[_link(notebook), inline(record.question)] for notebook, record in found.confidently_wrong]
        parts.append(details(f"Sure, and wrong: {len(wrong)}", table(["Notebook", "Question"], wrong)))
    return stack(note(found.error_message, "warn"), *parts) if found.error_message else stack(*parts)


def _link(notebook: NotebookProgress) -> View:
    return link(Path(notebook.path).stem, (workbook_link_prefix() or "./") + quote(notebook.path))


def _calibration(found: Report) -> View:
    if not found.calibration:
        return note("No prediction has been answered yet.")
    rows = {
        f"Confidence {level}: {right} of {total}": [round(100 * right / total)]
        for level, (right, total) in found.calibration.items()
    }
    return bars(rows, ["right"], "% right", scale=100)


def flashcards() -> None:
    found = _own_report()
    study(all_cards(), [record.topic for _, record in found.confidently_wrong] if found else [])


def anki_export() -> None:
    offer_export(all_cards(), DECK, workbook_folder() / EXPORT_NAME)
