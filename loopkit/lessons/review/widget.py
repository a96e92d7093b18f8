"""The learner's standing, and the flashcards in the order that it suggests."""

from pathlib import Path
from urllib.parse import quote

from loopkit.lessons.review.cards import CARDS
from loopkit.primm import progress
from loopkit.primm.flashcards import offer_export, study
from loopkit.primm.standing import Page, Standing, read_standing
from loopkit.primm.views import View, bars, columns, details, inline, link, note, stack, table

DECK, EXPORT_NAME = "The Loop by Hand", "loop-by-hand-cards.txt"


def _own_standing() -> Standing | None:
    """None in class, where this page is on a projector, and outside a workbook."""
    try:
        return None if progress.is_teaching() else read_standing(progress.workbook_folder())
    except ValueError:
        return None


def standing() -> View:
    if progress.is_teaching():
        return note("Class mode shows nobody's progress. Learners see their own here, on their own machines.")
    found = _own_standing()
    if not found:
        return note("There is no workbook in this folder, so no progress to show. `loopkit lab` makes one.")
    done = sum(page.is_done for page in found.pages)
    upcoming = _link(found.next_page) if found.next_page else "Nothing is left."
    rows = [
        [_link(page), f"{page.answered} of {page.predictions}", page.right, page.make or "none"]
        for page in found.pages
    ]
    parts = [
        columns({"Done": f"{done} of {len(found.pages)} notebooks", "Next": upcoming}),
        details("Each notebook", table(["Notebook", "Answered", "Right", "Exercises"], rows)),
        columns({"Confidence against accuracy": _calibration(found)}),
    ]
    if found.confidently_wrong:
        questions = (inline(record.question) for record in found.confidently_wrong)
        parts.append(details(f"Sure, and wrong: {len(found.confidently_wrong)}", stack(*questions)))
    return stack(note(found.trouble, "warn"), *parts) if found.trouble else stack(*parts)


def _link(page: Page) -> View:
    return link(Path(page.path).stem, (progress.way_to_workbook() or "./") + quote(page.path))


def _calibration(found: Standing) -> View:
    if not found.calibration:
        return note("No prediction has been answered yet.")
    rows = {
        f"Confidence {level}: {right} of {total}": [round(100 * right / total)]
        for level, (right, total) in found.calibration.items()
    }
    return bars(rows, ["right"], "% right", scale=100)


def flashcards() -> None:
    found = _own_standing()
    study(CARDS, [record.topic for record in found.confidently_wrong] if found else [])


def anki_export() -> None:
    offer_export(CARDS, DECK, progress.workbook_folder() / EXPORT_NAME)
