"""The projector in a real kernel."""

from classroom.people import tally
from support.frontend import Frontend

from loopkit.classroom import kernel_client
from loopkit.classroom.events import PollQuestion
from loopkit.classroom.journal import class_file
from loopkit.classroom.server import hosted_class

MARKUP = "<img src=x onerror=alert(1)>"
KEY = PollQuestion(text=f"Sum? {MARKUP}", options=(MARKUP, "Two")).key
CELLS = {
    "ask": f"""
from loopkit import Notes, after, predict
with predict("Sum? {MARKUP}", {{"{MARKUP}": 1, "Two": 2}}, Notes(misconceptions={{1: "Off by one."}})) as p:
    print("held output")
    p.observe(1 + 1)""",
    "later": "with after(p):\n    print('folded output')",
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


def test_a_new_kernel_resumes_each_phase_and_a_reset_folds_again(tmp_path):
    with hosted_class(tmp_path):
        with kernel(tmp_path) as notebook:
            click(notebook.run_all(), "Open the vote")
            notebook.move("ask", "A hands", "12")
        with kernel(tmp_path) as notebook:
            notebook.run_all().move("ask", "A sure", "5")
            click(notebook, "Close the vote", "Vote again")
            notebook.move("ask", "A hands", "11")
            click(notebook, "Reveal")
            assert notebook.run_all().text("later") == "folded output"
            assert "5 sure and wrong" in board(notebook)
            assert tally(KEY) == [[12, 0], [11, 0]]
            click(notebook, "Reset this prediction")
            assert tally(KEY) == []
            assert not notebook.text("ask")
            assert notebook.text("later").startswith("Hidden until")


EARLIER = """
import math
from functools import cache
from loopkit import Notes, predict
unrelated, notes = 1, Notes("Because of the secret.")
limit = 1
limit = 2
key = "sk-ant-api03-abc_DEF"
seen = []
seen.append(key)
@cache
def area(unrelated):
    return math.pi * unrelated * limit
mentioned = 5; hidden = "secret"
area(3)
with open("scratch.txt", "w"):
    nested = [unrelated for unrelated in seen]
"""
NEEDED = """limit = 2
key = "<key removed>"
seen = []
seen.append(key)
@cache
def area(unrelated):
    return math.pi * unrelated * limit

mentioned = 5
nested = [unrelated for unrelated in seen]"""
OWN = """total = 0
options = {"Yes": True, "No": False}
with predict(
    "Is it `mentioned` in the `notes`?", options, notes
) as p:
    # A comment stays.
    if nested:
        total += area(1)
later = 1"""


def test_a_phone_gets_the_block_and_the_earlier_code_that_it_needs(tmp_path, phone):
    def shown(source):
        notebook.run("ask", source)
        click(notebook, "Open the vote")
        question = phone.state()["question"]
        return question["earlier_code"], question["code"]

    with kernel(tmp_path) as notebook:
        notebook.run("later", EARLIER)
        block = "# A comment stays.\nif nested:\n    total += area(1)"
        assert shown(OWN) == (NEEDED + "\ntotal = 0", block)
        assert shown('with predict("One line?", options, "secret"): print(limit)') == (
            "limit = 2",
            "print(limit)",
        )
        assert shown('asked = predict("Apart?", options)\nwith asked:\n    pass') == ("", "")
    assert "secret" not in class_file(tmp_path).read_text(encoding="utf-8")


def test_without_its_class_a_prediction_says_so_and_still_reveals(tmp_path):
    with kernel(tmp_path, env={kernel_client.CLASSROOM_VARIABLE: "yes"}) as notebook:
        assert "cannot be reached" in board(notebook.run_all())
        click(notebook, "Reveal")
        assert notebook.happened("ask") == "Two"
