"""Predictions in a real kernel."""

import json

import pytest
from support.frontend import Frontend

from loopkit.progress.answers import Answer, Question
from loopkit.progress.store import Store

SETUP = """
import logging, sys, threading
import ipywidgets
from IPython.display import HTML, clear_output, display
from loopkit import Notes, after, predict
logging.basicConfig()
SECRET = "sec" + "ret"
"""
ASK = """
with predict("Two and two?", {"Four": 4, "Five": 5, "It raises": ZeroDivisionError}, NOTES) as p:
    p.observe(2 + 2)
"""
NOTES = "NOTES = Notes('It adds up.', {5: 'That is one too many.'}, ['SDK'])"
CELLS = {"setup": SETUP + NOTES, "ask": ASK, "later": "with after(p):\n    print(SECRET)"}


@pytest.fixture
def notebook(tmp_path):
    with Frontend(CELLS, tmp_path) as frontend:
        yield frontend.run_all()


def test_nothing_leaves_the_kernel_before_the_commit(notebook):
    ways_out = """
    print("gone"); clear_output()
    print(SECRET, "printed")
    print(SECRET, "warned", file=sys.stderr)
    logging.error("%s logged", SECRET)
    thread = threading.Thread(target=print, args=[SECRET, "threaded"]); thread.start(); thread.join()
    display(HTML("draft"), display_id=True).update(HTML(SECRET + " drawn"))
    label = ipywidgets.Label("draft"); label.value = SECRET; display(label)
    """
    notebook.run("ask", ASK.rstrip() + ways_out)
    assert "secret" not in json.dumps([notebook.notebook, notebook.client.widget_state])
    notebook.commit("ask", "Four")
    for way in ("printed", "warned", "logged", "threaded", "drawn"):
        assert f"secret {way}" in notebook.text("ask")
    assert "gone" not in notebook.text("ask")
    assert [state["value"] for state in notebook.controls("ask").values()] == ["secret"]
    assert notebook.text("later") == "secret"


def test_a_commit_needs_an_option_and_a_confidence(notebook):
    notebook.click("ask", "Commit")
    notebook.move("ask", "", "Five")
    notebook.click("ask", "Commit")
    assert notebook.text("ask") == ""
    assert "Say how confident you are first." in [
        state.get("value") for state in notebook.controls("ask").values()
    ]
    notebook.click("ask", "Skip")
    assert "What happened: Four" in notebook.text("ask")
    assert "one too many" not in notebook.text("ask")


def test_the_verdict_follows_the_code(notebook):
    notebook.commit("ask", "Five", "4")
    for part in ("confidence 4 of 5", "Not what you predicted", "one too many", "It adds up", "the real SDK"):
        assert part in notebook.text("ask")
    changed = notebook.run("ask", ASK.replace("2 + 2", "2 + 3"))
    assert "As you predicted: Five" in changed
    assert "did not give the usual result" in changed
    assert "No option fits" in notebook.run("ask", ASK.replace("2 + 2", "22"))
    raised = notebook.run("ask", ASK.replace("2 + 2", "2 / 0"))
    assert "in the cell: p.observe(2 / 0) ZeroDivisionError" in raised
    assert notebook.happened("ask") == "It raises"
    assert "loopkit" not in raised


@pytest.mark.parametrize(("body", "error"), [("undefined", "NameError"), ("exit_now()", "SystemExit")])
def test_a_cell_run_out_of_order_or_stopped_asks_nothing(notebook, body, error):
    with pytest.raises(AssertionError, match=error):
        notebook.run("ask", "exit_now = sys.exit" + ASK.replace("2 + 2", body))
    assert notebook.run("later", "print('still printing')") == "still printing"


def test_markup_in_a_question_stays_text(notebook):
    notebook.run(
        "ask", 'with predict("<i>q", {"<i>a": 1, "<i>b": 2}, "<i>n") as p:\n    print("<i>o"); p.observe(1)'
    )
    assert "<i>q" not in json.dumps(notebook.client.widget_state)
    notebook.commit("ask", "<i>b")
    assert "<i>" not in notebook.html("ask")
    assert all(f"<i>{letter}" in notebook.text("ask") for letter in "qabno")


def test_the_first_answer_comes_back_in_a_new_kernel_until_the_question_changes(tmp_path):
    with Frontend(CELLS, tmp_path, has_learner=True) as notebook:
        notebook.run_all().commit("ask", "Five", "4")
    with Frontend(CELLS, tmp_path, has_learner=True) as notebook:
        notebook.run_all()
        assert "Five your answer, confidence 4 of 5" in notebook.text("ask")
        assert notebook.text("later") == "secret"
        notebook.run("ask", ASK.replace("2 + 2", "2 + 3"))
        assert notebook.run("ask", ASK.replace("Two and two?", "Two plus two?")) == ""
    (record,) = Store(tmp_path).records().values()
    assert (record.answer, record.correct) == (Answer("Five", 4), False)


def test_a_damaged_store_does_not_stop_the_lesson(tmp_path):
    path = Store(tmp_path).path
    path.parent.mkdir()
    path.write_bytes(b"not a database" * 99)
    with Frontend(CELLS, tmp_path, has_learner=True) as notebook:
        notebook.run_all().commit("ask", "Four")
        assert "As you predicted" in notebook.text("ask")
        assert "is damaged" in notebook.text("ask")


def test_the_screen_shows_the_stored_answer_when_another_page_answered_first(tmp_path):
    with Frontend(CELLS, tmp_path, has_learner=True) as notebook:
        notebook.run_all()
        question = Question("Two and two?", ("Four", "Five", "It raises"))
        Store(tmp_path).record_answer(question, Answer("Five", 4), False)
        notebook.commit("ask", "Four")
        assert "Five your answer, confidence 4 of 5" in notebook.text("ask")
        assert "As you predicted" not in notebook.text("ask")


@pytest.mark.parametrize("test", ["len(text) > 9", "text != 'short'"])
def test_an_exception_makes_its_class_true_whatever_the_other_options_test(notebook, test):
    notebook.run("ask", f"with predict('q', {{'Long': lambda text: {test}, 'It raises': IndexError}}): [][0]")
    notebook.click("ask", "Skip")
    assert notebook.happened("ask") == "It raises"


def test_an_option_of_none_needs_none_to_be_observed(notebook):
    ask = "with predict('q', {'Nothing': None, 'One': 1}) as p: "
    notebook.run("ask", ask + "pass")
    notebook.click("ask", "Skip")
    assert "No option fits what the code did. The block never called observe" in notebook.text("ask")
    assert "What happened: Nothing" in notebook.run("ask", ask + "p.observe(None)")


def test_held_output_keeps_its_metadata(notebook):
    notebook.run("ask", f"from IPython.display import Image{ASK}    display(Image(b'GIF89a', width=120))")
    notebook.click("ask", "Skip")
    (image,) = (output for output in notebook.cells["ask"].outputs if "image/gif" in output.data)
    assert image.metadata["image/gif"] == {"width": 120}
