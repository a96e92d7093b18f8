"""Works through one notebook as a learner would, and checks each of its claims on the way."""

import re

from support.frontend import Frontend
from support.workbook import cases_of, edited

ODD_TEXT = "<img src=x onerror=alert(1)> é"


def work_through(path, folder, **options):
    with Frontend(path, folder, **options) as notebook:
        work_on(notebook, cases_of(path), is_live="live" in options)


def work_on(notebook, claims, is_live=False):
    notebook.run_all()
    check_nothing_is_given_away(notebook, claims.PREDICTIONS)
    for cell, expected in claims.PREDICTIONS.items():
        check_prediction(notebook, cell, expected)
    check_folded_cells_ran(notebook)
    for cell in notebook.cells:
        move_every_control(notebook, cell, notebook.controls(cell))
    for claim in claims.CLAIMS:
        if claim.live or not is_live:
            check_claim(notebook, claim)


def where(notebook, cell):
    return f"{notebook.name}, cell {cell}"


def check_nothing_is_given_away(notebook, predictions):
    asking = [name for name, cell in notebook.cells.items() if "with predict(" in cell.source]
    assert asking == list(predictions), (
        f"{notebook.name}: each prediction needs its expected option in tests/lessons/"
    )
    for cell in predictions:
        assert not notebook.text(cell), f"{where(notebook, cell)}: shows output before the commit"
    for name, cell in notebook.cells.items():
        if "with after(" in cell.source:
            assert notebook.text(name).startswith("Hidden until"), f"{where(notebook, name)}: is not folded"
        if cell.source.endswith("make.check()"):
            assert "Not attempted" in notebook.text(name), f"{where(notebook, name)}: the starter is graded"


def check_prediction(notebook, cell, expected):
    options = next(state["_options_labels"] for state in notebook.controls(cell).values() if "index" in state)
    notebook.commit(cell, next(option for option in options if option != expected.replace("`", "")))
    happened = notebook.happened(cell)
    assert happened == expected, (
        f"{where(notebook, cell)}: claims {expected!r}, but what happened is {happened or 'no option'!r}. "
        f"It shows: {notebook.text(cell)[:1500]}"
    )
    assert "Not what you predicted" in notebook.text(cell)


def check_folded_cells_ran(notebook):
    for name, cell in notebook.cells.items():
        if "with after(" in cell.source:
            text = notebook.text(name)
            assert "Hidden until" not in text, f"{where(notebook, name)}: is still folded"
            assert not re.search(r"line \d+, in the cell", text), (
                f"{where(notebook, name)}: raised: {text[-600:]}"
            )


def settings_of(state):
    if "_options_labels" in state:
        picks = range(len(state["_options_labels"]))
        return [{"index": [pick] if isinstance(state["index"], list) else pick} for pick in picks]
    if "min" in state:
        return [{"value": state["min"]}, {"value": state["max"]}]
    if state["_model_name"] == "CheckboxModel":
        return [{"value": not state["value"]}]
    return [{"value": ODD_TEXT}, {"value": ""}] if state["_model_name"].startswith("Text") else []


def move_every_control(notebook, cell, controls):
    """Each control of an Investigate widget goes to its extremes and back, and must not break the drawing."""
    if not any("lk-controls" in state.get("_dom_classes", []) for state in controls.values()):
        return
    drawings = {notebook.html(cell)}
    for model_id, state in controls.items():
        settings = settings_of(state)
        initial = {key: state[key] for setting in settings[:1] for key in setting}
        for setting in [*(each for each in settings if each != initial), initial] if settings else []:
            notebook.send(cell, model_id, setting)
            drawings.add(notebook.html(cell))
            assert "<img" not in notebook.html(cell), f"{where(notebook, cell)}: typed text became markup"
    assert len(drawings) > 1, f"{where(notebook, cell)}: moving the controls changes nothing"


def check_claim(notebook, claim):
    if claim.edits or claim.rerun:
        notebook.run(claim.cell, edited(notebook.cells[claim.cell].source, claim.edits))
    for label, value in claim.moves.items():
        notebook.move(claim.cell, label, value)
    for label in claim.clicks:
        notebook.click(claim.cell, label)
    text = notebook.text(claim.cell)
    assert re.search(claim.shows, text), (
        f"{where(notebook, claim.cell)}: claims that {claim.says}, "
        f"but {claim.shows!r} is not in: {text[:1500]}"
    )
