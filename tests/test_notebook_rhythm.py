"""What every notebook has in common, and what would let a learner guess without thinking."""

import re
from pathlib import Path

import nbformat
import pytest
from support.blind_strategies import STRATEGIES, score
from support.workbook import CONCEPTS, FURTHER, LESSONS, NOTEBOOKS, cases_of, lesson_of, specs_of

from loopkit.simulator.models import DEFAULT_MODEL

MOST_PREDICTION_LINES = 16  # Such a cell and its question fit on a screen of 1280 by 720.
MOST_VERDICT_WORDS = 100
CALL_FOR_REQUEST = r"\b(?:an?|one|each|every|two|three|\d+) (?:model|API|HTTP) calls?\b"

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells_of(path):
    return {cell.id: cell for cell in nbformat.read(path, 4).cells}


def predictions_in(path):
    """Each one's options, notes and expected label."""
    for cell_id, expected in cases_of(path).PREDICTIONS.items():
        spec = specs_of(path)[cell_id]
        yield spec.options, spec, expected


def test_there_are_seventeen_three_for_practice_and_four_further():
    assert [path.name[:3] for path in CONCEPTS] == [f"{number:02}-" for number in range(1, 18)]
    assert [path.stem for path in NOTEBOOKS[17:20]] == ["capstone", "clinic", "review"]
    assert NOTEBOOKS[20:] == sorted(FURTHER)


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


@each_lesson
def test_a_lesson_has_the_five_stages_in_order(path):
    cells = cells_of(path)
    text = "\n".join(cell.source for cell in cells.values() if cell.cell_type == "markdown")
    stages = re.findall(r"^## (Predict and run|Investigate|Modify|Make|Key points)\b", text, flags=re.M)
    assert stages == ["Predict and run", "Predict and run", "Investigate", "Modify", "Make", "Key points"]
    in_order = NOTEBOOKS[:20] + FURTHER
    place = in_order.index(path)
    for part in [
        "minutes",
        "Objective:",
        *(near.name for near in in_order[max(place - 1, 0) : place + 2] if near != path),
    ]:
        assert part in cells["title"].source
    assert "<details>" in cells["key-points"].source
    assert "https://" in cells["key-points"].source
    assert lesson_of(path).make.name == path.stem
    assert any(claim.edits for claim in cases_of(path).CLAIMS), (
        "nothing shows that the Modify task can be done"
    )


@each_lesson
def test_each_wrong_option_has_its_own_line(path):
    for number, (options, notes, expected) in enumerate(predictions_in(path), start=1):
        assert set(notes.misconceptions) == {value for label, value in options.items() if label != expected}
        assert notes.topic == f"{path.stem if path in FURTHER else path.name[:2]}.{number}"
        assert notes.explanation
        assert notes.rests_on or notes.evidence


def questions_in(paths):
    return [(list(options), expected) for path in paths for options, _, expected in predictions_in(path)]


@pytest.mark.parametrize("name", STRATEGIES)
def test_no_blind_strategy_does_much_better_than_chance(name):
    for paths in (CONCEPTS, FURTHER, LESSONS):
        result = score(STRATEGIES[name], questions_in(paths))
        assert not result.beats_chance, result


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_strategy_that_is_always_right_would_be_noticed(name):
    asked = [(labels, STRATEGIES[name](labels)) for labels, _ in questions_in(CONCEPTS)]
    rigged = [(labels, picks[0]) for labels, picks in asked if picks]
    assert score(STRATEGIES[name], rigged * 3).beats_chance


@each_lesson
def test_a_prediction_is_named_for_its_subject_and_is_short(path):
    for cell_id, spec in specs_of(path).items():
        source = cells_of(path)[cell_id].source
        assert not re.search(r"lesson\.(first|second)_prediction", source)
        assert len(source.splitlines()) <= MOST_PREDICTION_LINES
        assert len(spec.explanation.split()) <= MOST_VERDICT_WORDS, "move notes on evidence to `evidence=`"


@each_lesson
def test_a_request_is_never_named_a_call_and_no_other_course_is_corrected(path):
    files = Path(lesson_of(path).__file__).parent.glob("*.py")
    texts = [cell.source for cell in cells_of(path).values()]
    texts += [file.read_text(encoding="utf-8") for file in files]
    assert re.findall(f"(?i)older material|{CALL_FOR_REQUEST}", "\n".join(texts)) == []


def test_each_part_opens_with_its_goal():
    parts = [(path.name[:2], cells_of(path)["part"].source) for path in CONCEPTS if "part" in cells_of(path)]
    assert [number for number, _ in parts] == ["01", "04", "10", "13"]
    for count, (_, text) in enumerate(parts, start=1):
        title = re.match(rf"\*\*Part {count} of 4: (.+) \(notebooks .+\* Goal: ", text)[1]
        assert f"| {count}. {title} |" in cells_of(CONCEPTS[0])["welcome"].source
