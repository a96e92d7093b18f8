"""The projector in a real kernel."""

import time

import pytest
from classroom.people import Phone, spread
from support.frontend import Frontend

from loopkit.classroom import kernel_client
from loopkit.classroom.events import Asked
from loopkit.classroom.journal import class_file

MARKUP = "<img src=x onerror=alert(1)>"
KEY = Asked(text=f"Sum? {MARKUP}", options=(MARKUP, "Two")).key
CELLS = {
    "ask": f"""
from loopkit import Notes, after, predict
with predict("Sum? {MARKUP}", {{"{MARKUP}": 1, "Two": 2}}, Notes(misconceptions={{1: "Off by one."}})) as p:
    print("held output")
    p.observe(1 + 1)""",
    "later": "with after(p):\n    print('folded output')",
    "threads": "import threading\nprint([thread.name for thread in threading.enumerate()])",
}


def kernel(folder, **options):
    """With its network left on, since the class is on a loopback port. These cells call no API."""
    return Frontend(CELLS, folder, live={"LOOPKIT_MODE": "simulated"}, **options)


def board(notebook):
    states = notebook.controls("ask").values()
    return "".join(state["value"] for state in states if state["_model_name"] == "HTMLModel")


def click(notebook, *labels):
    for label in labels:
        notebook.click("ask", label)


def eventually(notebook, condition):
    for _ in range(100):
        notebook.send("ask", next(iter(notebook.controls("ask"))), {})  # changes nothing, but reads the news
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_running_cells_moves_nothing_and_only_the_reveal_tells_the_answer(tmp_path, phone):
    with kernel(tmp_path, has_learner=True) as notebook:
        notebook.run_all()
        assert phone.state() == {"revision": 0, "phase": "waiting"}
        click(notebook, "Open the vote")
        phone.vote(0, key=KEY)
        click(notebook, "Close the vote", "Vote again")
        assert "happened" not in class_file(tmp_path).read_text(encoding="utf-8")
        assert "Off by one" not in board(notebook)
        assert not notebook.text("ask")
        click(notebook, "Reveal")
        assert "held output" in notebook.text("ask")
        assert notebook.text("later") == "folded output"
        assert "Off by one" in board(notebook)
        assert MARKUP not in board(notebook)
    assert not (tmp_path / ".loopkit" / "progress.sqlite3").exists()


def test_the_count_is_live_only_while_the_round_is_open(tmp_path, invitation):
    with kernel(tmp_path) as notebook:
        assert "live count" not in notebook.run_all().text("threads")
        click(notebook, "Open the vote")
        notebook.run("ask")
        Phone(invitation).joined().vote(1, key=KEY)
        eventually(notebook, lambda: "<b>1</b> vote" in board(notebook))
        eventually(notebook, lambda: notebook.run("threads").count("live count") == 1)
        click(notebook, "Close the vote")
        eventually(notebook, lambda: "live count" not in notebook.run("threads"))


@pytest.mark.parametrize("reset", ["Reset this prediction", "Reset the whole class"])
def test_a_new_kernel_resumes_each_phase_and_a_reset_folds_again(tmp_path, invitation, reset):
    with kernel(tmp_path) as notebook:
        click(notebook.run_all(), "Open the vote")
        notebook.move("ask", "A hands", 12)
    with kernel(tmp_path) as notebook:
        notebook.run_all().move("ask", "A sure", 5)
        click(notebook, "Close the vote", "Vote again")
        notebook.move("ask", "A hands", 12)
        click(notebook, "Reveal")
    with kernel(tmp_path) as notebook:
        assert notebook.run_all().text("later") == "folded output"
        assert "5 sure and wrong" in board(notebook)
        notebook.move("ask", "Reset", True)
        assert spread(KEY) == [[12, 0], [12, 0]]
        click(notebook, reset)
        assert spread(KEY) == []
        assert not notebook.text("ask")
        assert notebook.run("later").startswith("Folded until")


@pytest.mark.parametrize("run_again", [False, True])
def test_a_reset_folds_the_cells_that_were_waiting(tmp_path, invitation, run_again):
    with kernel(tmp_path) as notebook:
        click(notebook.run_all(), "Reveal")
        if run_again:
            notebook.run_all()
        assert notebook.text("later") == "folded output"
        click(notebook, "Reset this prediction")
        assert notebook.text("later").startswith("Folded until")


def test_without_its_class_a_prediction_says_so_and_still_reveals(tmp_path):
    with kernel(tmp_path, env={kernel_client.VARIABLE: "yes"}) as notebook:
        assert "cannot be reached" in board(notebook.run_all())
        click(notebook, "Reveal")
        assert notebook.happened("ask") == "Two"
