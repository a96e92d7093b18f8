import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from support.frontend import Frontend
from support.workbook import CONCEPTS, NOTEBOOKS, lesson_of, specs_of

from loopkit.cli import main
from loopkit.kit import Exercise, read_report
from loopkit.lessons.clinic.patients import PATIENTS
from loopkit.progress.answers import Answer, Question
from loopkit.progress.report import NotebookProgress, Report
from loopkit.progress.store import Store
from loopkit.workbook.copies import refresh

FORMAT_1 = Path(__file__).with_name("progress-format-1.sql")


def question(number):
    return Question(f"Question {number}", ("yes", "no"))


def run_sql(store, script):
    store.path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript(script)


def test_a_store_of_format_1_opens_whole(tmp_path):
    store = Store(tmp_path)
    run_sql(store, FORMAT_1.read_text(encoding="utf-8"))
    assert store.first_answer(question(1).version) == Answer("no", 4)
    assert [(record.topic, record.correct) for record in store.records().values()] == [
        ("01.1", False),
        ("", None),
    ]
    assert store.passes() == {"07-the-loop": "def run_agent(): ...  # é"}
    assert (store.diagnoses(), store.error_message) == ({}, "")


def test_format_1_is_migrated_by_the_first_write_and_not_by_reading(tmp_path):
    store = Store(tmp_path)
    run_sql(store, FORMAT_1.read_text(encoding="utf-8"))
    content, records, (old,) = store.path.read_bytes(), store.records(), store.pass_history()
    assert store.path.read_bytes() == content
    for code in ("new", "new", old.code):
        store.record_pass("07-the-loop", code)
    assert [each.code for each in store.pass_history()] == [old.code, "new", old.code]
    assert (store.records(), store.pass_history()[0], store.error_message) == (records, old, "")


def test_a_store_of_format_2_opens_whole(tmp_path):
    store = Store(tmp_path)
    run_sql(store, FORMAT_1.with_name("progress-format-2.sql").read_text(encoding="utf-8"))
    store.record_diagnosis(3, "Reply 9", 9)
    assert store.first_answer(question(1).version) == Answer("no", 4)
    assert [each.code for each in store.pass_history()] == ["older", "newer"]
    assert store.diagnoses() == {3: ("Request 2", 5), 4: (None, None)}


def test_the_first_answer_counts_and_can_only_gain_a_verdict(tmp_path):
    store = Store(tmp_path)
    for choice, correct in [("no", None), ("yes", True), ("no", False), ("no", True)]:
        store.record_answer(question(1), Answer(choice, 2), correct)
    (record,) = store.records().values()
    assert (record.answer.choice, record.correct) == ("no", False)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda store: store.path.write_bytes(b"x" * 5000), "is damaged"),
        (lambda store: store.path.write_bytes(store.path.read_bytes()[:6000]), "is damaged"),
        (lambda store: run_sql(store, "PRAGMA user_version = 99"), "from a newer loopkit"),
        (lambda store: run_sql(store, "PRAGMA user_version = 0"), "another program's tables"),
        # A write version of 3 makes SQLite treat the file as read-only, even for root.
        (
            lambda store: store.path.write_bytes((b := store.path.read_bytes())[:18] + b"\3" + b[19:]),
            "writable",
        ),
    ],
)
def test_an_unusable_store_is_explained_and_left_alone(tmp_path, spoil, cause):
    store = Store(tmp_path)
    store.record_pass("a", "code")
    spoil(store)
    before = store.path.read_bytes()
    store.record_answer(question(1), Answer("no", 1), False)
    assert cause in store.error_message
    assert store.path.read_bytes() == before


@given(st.integers(0, 20_000), st.binary(min_size=1, max_size=40))
def test_no_damage_makes_the_store_raise(tmp_path_factory, place, junk):
    store = Store(tmp_path_factory.mktemp("store"))
    store.record_answer(question(1), Answer("no", 1), False)
    content = store.path.read_bytes()
    store.path.write_bytes(content[:place] + junk + content[place + len(junk) :])
    store.record_answer(question(2), Answer("yes", 1), True)
    assert store.first_answer(question(2).version) == Answer("yes", 1) or store.error_message


def test_eight_kernels_recording_at_once_lose_nothing(tmp_path):
    all_started = threading.Barrier(8)

    def answer_five(kernel):
        with Frontend(
            {"setup": "from loopkit import predict", "ask": ""}, tmp_path, has_learner=True
        ) as notebook:
            notebook.run("setup")
            all_started.wait(120)
            for count in range(5):
                notebook.run(
                    "ask", f"with predict('{kernel} {count}', {{'yes': 1, 'no': 0}}) as p: p.observe(1)"
                )
                notebook.commit("ask", "yes")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(answer_five, range(8)))
    assert len(Store(tmp_path).records()) == 40


WRITER = """
import itertools, pathlib, sys
from loopkit.progress.report import NotebookProgress, Report
from loopkit.progress.store import Store
from loopkit.workbook.copies import refresh
from loopkit.progress.answers import Answer, Question
store = Store(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    question = Question(f"{sys.argv[2]} {number}" * 500, ("yes", "no"))
    store.record_answer(question, Answer("yes", 3), True)
    print(question.version, flush=True)
"""


def test_a_kill_in_mid_write_loses_no_committed_answer(tmp_path):
    store, committed, kills_in_mid_write = Store(tmp_path), set(), 0
    journal = store.path.with_name(store.path.name + "-journal")
    for attempt in range(40):
        command = [sys.executable, "-c", WRITER, tmp_path, str(attempt)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            committed.add(writer.stdout.readline().strip())
            while not journal.exists() and writer.poll() is None:
                pass
            writer.kill()
            committed.update(writer.stdout.read().split())
        kills_in_mid_write += journal.exists()
        assert committed <= store.records().keys()
        assert not store.error_message
        if kills_in_mid_write == 3:
            return
    pytest.fail("no kill landed inside a write")


def test_the_command_shows_what_is_done_next_and_how_confident(tmp_path):
    for path in CONCEPTS[:2]:
        shutil.copy(path, tmp_path)
    with Frontend(CONCEPTS[0], tmp_path, has_learner=True) as notebook:
        notebook.run_all().commit("first", "More input tokens, and the name in its reply", "5 certain")
        notebook.commit("second", "4 times the input tokens", "2")
    Store(tmp_path).record_pass("01-conversations", "code")

    def report():
        return " ".join(CliRunner().invoke(main, ["progress", str(tmp_path)]).output.split())

    for part in (
        "01-conversations 2 of 2 1 1 of 1",
        "2 1 of 1 5 0 of 1",
        "- 01-conv",
        "Next: 02-",
    ):
        assert part in report()
    with closing(sqlite3.connect(Store(tmp_path).path)) as db, db:
        db.execute("UPDATE answers SET version = 'of an earlier wording' WHERE topic = '01.1'")
    assert "01-conversations 1 of 2" in report()
    assert "Next: 01-" in report()
    assert "no workbook" in CliRunner().invoke(main, ["progress", str(tmp_path / "missing")]).output


def test_a_notebook_is_done_only_with_every_question_and_every_exercise(tmp_path):
    refresh(tmp_path)
    store, totals = Store(tmp_path), []
    for path in NOTEBOOKS:
        specs = specs_of(path).values()
        assert path.read_bytes().count(b'"with predict(') == len(specs), "a question in a cell is not counted"
        exercises = [each for each in vars(lesson_of(path)).values() if isinstance(each, Exercise)]
        exercises += [patient.exercise for patient in PATIENTS if path.stem == "clinic"]
        totals.append((len(specs), len(exercises)))
        for spec in specs:
            store.record_answer(Question(spec.question, tuple(spec.options)), Answer(), None)
        if path.stem == "capstone":
            last = exercises.pop()
        for exercise in exercises:
            store.record_pass(exercise.name, "code")
    report = read_report(tmp_path)
    assert [(each.predictions, len(each.passed)) for each in report.notebooks] == totals
    assert [each.path for each in report.notebooks if not each.is_done] == ["practice/capstone.ipynb"]
    store.record_pass(last.name, "code")
    assert str(read_report(tmp_path)).endswith("All done.")


def test_an_optional_notebook_is_not_needed_to_finish():
    assert Report([NotebookProgress("further/extra.ipynb", 2, [], [False])], "").next_notebook is None


def test_edits_and_duplicates_of_a_notebook_do_not_change_the_report(tmp_path):
    refresh(tmp_path)
    before, first = str(read_report(tmp_path)), tmp_path / CONCEPTS[0].name
    shutil.copy(first, tmp_path / "01-conversations-Copy1.ipynb")
    first.write_bytes(first.read_bytes().replace(b'"lesson.make', b'"%%time\\nlesson.make'))
    assert b"%%time" in first.read_bytes()
    assert str(read_report(tmp_path)) == before


def test_the_command_imports_neither_the_sdk_nor_jupyter(tmp_path):
    refresh(tmp_path)
    command = [sys.executable, "-X", "importtime", "-m", "loopkit", "progress", tmp_path]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name for name in ("anthropic", "jupyter", "IPython", "nbformat") if f" {name}" in imported] == []
