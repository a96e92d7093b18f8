"""What every notebook has in common, and what would let a learner guess without thinking."""

import re
from collections import Counter

import nbformat
import pytest
from support.workbook import CONCEPTS, NOTEBOOKS, cases_of, lesson_of, specs_of

from loopkit.simulator.models import DEFAULT_MODEL

each_concept = pytest.mark.parametrize("path", CONCEPTS, ids=lambda path: path.stem)


def cells_of(path):
    return {cell.id: cell for cell in nbformat.read(path, 4).cells}


def predictions_in(path):
    """Each one's options, notes and expected label."""
    for cell_id, expected in cases_of(path).PREDICTIONS.items():
        spec = specs_of(path)[cell_id]
        yield spec.options, spec, expected


def test_there_are_seventeen_and_three_for_practice():
    assert [path.name[:3] for path in CONCEPTS] == [f"{number:02}-" for number in range(1, 18)]
    assert [path.stem for path in NOTEBOOKS[17:]] == ["capstone", "clinic", "review"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_clean_and_its_links_lead_somewhere(path):
    nbformat.validate(nbformat.read(path, 4))
    cells = cells_of(path).values()
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert "connect()" in code[0].source
    assert not any(DEFAULT_MODEL in cell.source for cell in code)
    for cell in cells:
        for target in re.findall(r"\]\((?!https://)([^)#\s]+)", cell.source * (cell.cell_type == "markdown")):
            assert target.endswith(".ipynb"), f"{target} is not in the learner's copy"
            assert (path.parent / target).exists(), target


@each_concept
def test_a_concept_has_the_five_stages_in_order(path):
    cells = cells_of(path)
    text = "\n".join(cell.source for cell in cells.values() if cell.cell_type == "markdown")
    stages = re.findall(r"^## (Predict and run|Investigate|Modify|Make|Key points)\b", text, flags=re.M)
    assert stages == ["Predict and run", "Predict and run", "Investigate", "Modify", "Make", "Key points"]
    place = NOTEBOOKS.index(path)
    for part in [
        "minutes",
        "Objective:",
        *(near.name for near in NOTEBOOKS[max(place - 1, 0) : place + 2] if near != path),
    ]:
        assert part in cells["title"].source
    assert "<details>" in cells["key-points"].source
    assert "https://" in cells["key-points"].source
    assert lesson_of(path).make.name == path.stem
    assert any(claim.edits for claim in cases_of(path).CLAIMS), (
        "nothing shows that the Modify task can be done"
    )


@each_concept
def test_each_wrong_option_has_its_own_line(path):
    for number, (options, notes, expected) in enumerate(predictions_in(path), start=1):
        assert set(notes.misconceptions) == {value for label, value in options.items() if label != expected}
        assert notes.topic == f"{path.name[:2]}.{number}"
        assert notes.explanation
        assert notes.rests_on


def test_neither_place_nor_length_gives_the_answer_away():
    asked = [(list(options), expected) for path in CONCEPTS for options, _, expected in predictions_in(path)]
    places = Counter(labels.index(expected) for labels, expected in asked)
    longest = [
        right for labels, right in asked if all(len(right) > len(label) for label in labels if label != right)
    ]
    shortest = [
        right for labels, right in asked if all(len(right) < len(label) for label in labels if label != right)
    ]
    assert max(places.values()) <= 0.4 * len(asked)
    assert max(len(longest), len(shortest)) <= 0.4 * len(asked), (longest, shortest)
