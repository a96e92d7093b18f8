import csv
import html
import re
import shutil

import nbformat
import pytest
from lessons.review import PREDICTIONS
from support.blind_strategies import STRATEGIES, score
from support.frontend import Frontend
from support.workbook import CONCEPTS, NOTEBOOKS, ROOT, cases_of, specs_of

from loopkit.lessons import review
from loopkit.lessons.review.cards import all_cards
from loopkit.lessons.review.widget import EXPORT_NAME
from loopkit.primm.flashcards import Card, anki_text, export
from loopkit.primm.predictions.notes import Observation
from loopkit.progress.answers import Answer, Question
from loopkit.progress.store import Store

NOTEBOOK = ROOT / "notebooks" / "practice" / "review.ipynb"
SPECS = specs_of(NOTEBOOK)


@pytest.fixture
def workbook(tmp_path, monkeypatch):
    """Notebook 1 and the review. Of the former, one answer is right, and one sure and wrong."""
    (tmp_path / "practice").mkdir()
    shutil.copy(CONCEPTS[0], tmp_path)
    shutil.copy(NOTEBOOK, tmp_path / "practice")
    asked = [Question(spec.question, tuple(spec.options)) for spec in specs_of(CONCEPTS[0]).values()]
    Store(tmp_path).record_answer(asked[0], Answer(asked[0].options[1], 2), True, "01.1")
    Store(tmp_path).record_answer(asked[1], Answer(asked[1].options[0], 5), False, "01.2")
    monkeypatch.chdir(tmp_path / "practice")
    return tmp_path


def test_the_standing_shows_what_is_next_and_how_sure_the_learner_was(workbook):
    view = review.standing()
    assert "0 of 20 notebooks" in repr(view)
    assert re.search(r'Next</div><a href="\.\./01-conversations\.ipynb"', view.html)
    assert "Confidence 2: 1 of 1 100 % right Confidence 5: 0 of 1 0 % right" in repr(view)
    Store(workbook).record_pass("01-conversations", "")
    assert "1 of 20 notebooks Next 02-whole-response" in repr(review.standing())
    assert re.search(r'Sure, and wrong: 1.*<a href="\.\./01-conversations\.ipynb"', view.html, re.S)


def test_the_standing_survives_a_missing_or_damaged_store(workbook):
    store = Store(workbook).path
    store.write_text("not a database " * 20)
    assert re.search("is damaged.*No prediction has been answered", repr(review.standing()))
    store.unlink()
    assert "No prediction has been answered" in repr(review.standing())
    assert not store.exists()


def test_the_standing_outside_a_workbook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no workbook" in repr(review.standing())


@pytest.mark.parametrize("name", ["capstone", "review"])
def test_the_questions_are_short_and_fair_and_each_wrong_option_has_feedback(name):
    path = NOTEBOOK.with_stem(name)
    specs, right = specs_of(path), cases_of(path).PREDICTIONS
    cells = {cell.id: cell.source for cell in nbformat.read(path, 4).cells}
    for cell, spec in specs.items():
        assert len(cells[cell].splitlines()) <= 12, cell
        wrong = {value for label, value in spec.options.items() if label != right[cell]}
        assert set(spec.misconceptions) == wrong
    asked = [(list(spec.options), right[cell]) for cell, spec in specs.items()]
    assert [name for name, strategy in STRATEGIES.items() if score(strategy, asked).beats_chance] == []


def test_a_judge_follows_the_outcomes():
    judge = review.forgotten_number.judge
    assert judge(Observation({"history": "No idea.", "cache": "4471"}, None, ())) == "cache"
    assert judge(Observation({"history": "4471", "cache": "4471"}, None, ())) is None


def test_a_learner_works_through_it(workbook):
    folder, store = workbook / "practice", Store(workbook)
    with Frontend(NOTEBOOK, folder, has_learner=True) as notebook:
        notebook.run_all()
        assert not list(workbook.rglob("*.txt")), "Run All exported the cards"
        page = nbformat.writes(notebook.notebook) + str(notebook.client.widget_state)
        assert not [spec.topic for spec in SPECS.values() if spec.explanation[-40:] in page]

        notebook.commit("results", "`reversed` and `note first`", "4")
        assert "matched to calls by id" in notebook.text("results")
        notebook.commit("agent-sdk", PREDICTIONS["agent-sdk"], "4")
        marks = {record.topic: record.correct for record in store.records().values()}
        assert (marks["review.3"], marks["review.7"]) == (False, True)

        assert "Confidence 4: 1 of 2" in notebook.run("standing")
        assert "sure of this, and wrong Your chats double" in notebook.run("cards")
        assert "square of the length" not in notebook.text("cards")
        notebook.click("cards", "Turn over")
        assert "square of the length" in notebook.text("cards")
        notebook.click("cards", "Again later")
        assert f"{len(all_cards())} left you were sure of this, and wrong Every result" in notebook.text(
            "cards"
        )
        for _ in all_cards():
            notebook.click("cards", "Turn over")
            notebook.click("cards", "Knew it")
        assert "That was the last card" in notebook.text("cards")
        notebook.click("cards", "Start over")
        assert f"{len(all_cards())} left" in notebook.text("cards")

        notebook.click("export", "Export for Anki")
        assert len(rows_of((workbook / EXPORT_NAME).read_text(encoding="utf-8"))) == len(all_cards())


def test_class_mode_shows_none_of_the_instructors_progress(workbook):
    with Frontend(NOTEBOOK, workbook / "practice", has_learner=True) as notebook:
        notebook.run("setup")
        notebook.run("helpers", "import os; os.environ['LOOPKIT_CLASSROOM'] = 'on'")
        assert notebook.run("standing").startswith("Class mode")
        assert "sure of this" not in notebook.run("cards")
    assert len(Store(workbook).records()) == 2


def test_every_question_has_a_card_and_every_card_a_question():
    topics = {spec.topic for path in NOTEBOOKS for spec in specs_of(path).values()}
    assert {topic for card in all_cards() for topic in card.topics} == topics
    assert all(card.topics for card in all_cards())
    assert len({card.front for card in all_cards()}) == len(all_cards()), (
        "Anki would merge cards with the same front"
    )


def rows_of(text):
    return list(csv.reader((line for line in text.split("\n") if line and line[0] != "#"), delimiter="\t"))


def test_the_export_keeps_text_as_text():
    odd = '#1\t"é" <img src=x> & more\nnext line'
    text = anki_text([Card(["01.1", "review.2"], odd, "Use `a<b`.")], "Deck")
    assert text.startswith("#separator:Tab\n#html:true\n#notetype:Basic\n#deck:Deck\n#tags column:3\n")
    [(front, back, tags)] = rows_of(text)
    assert "<img" not in front and html.unescape(front.replace("<br>", "\n")) == odd
    assert (back, tags) == ("Use <code>a&lt;b</code>.", "loop::01.1 loop::review.2")


def test_the_export_never_overwrites_and_reports_trouble(tmp_path):
    path = tmp_path / "cards.txt"
    path.write_text("mine")
    for _ in range(2):
        assert re.search(r"cards-2\.txt.*untouched", repr(export(all_cards(), "Deck", path)))
    assert path.read_text() == "mine" and len(list(tmp_path.iterdir())) == 2
    assert "could not be saved" in repr(export(all_cards(), "Deck", tmp_path / "missing" / "cards.txt"))
