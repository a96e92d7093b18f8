import sys
import threading
import time

import pytest
from support.frontend import Frontend

from loopkit.kit import Check, Exercise, expect_equal
from loopkit.lessons.conversations import make
from loopkit.primm.exercises import time_limit
from loopkit.primm.exercises.checking import load

MESSAGES = '[{"role": "user", "content": text}]'
SEND = f'client.messages.create(model="claude-haiku-4-5", max_tokens=9, messages={MESSAGES})'


def first_result(body):
    return make.grade(load("import time\ndef chat(client, history, text):\n" + body))[0]


def is_at_rest():
    before = time.process_time()
    time.sleep(0.2)
    return time.process_time() - before < 0.05


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f" while True: {SEND}", "50 requests"),
        (f" while True:\n  try: {SEND}\n  except: pass", "50 requests"),
        (" while True: print('again')", "still running"),
        (" while True:\n  try: sum(n for n in range(9999))\n  except: pass", "still running"),
        (" time.sleep(30)", "still running"),
    ],
)
def test_a_runaway_is_stopped_with_a_reason(body, reason, monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS_ALLOWED", 0.3 if reason == "still running" else 30)
    result = first_result(body)
    assert reason in result.message
    assert "in chat" in result.traceback
    assert any(is_at_rest() for _ in range(10)), threading.enumerate()

    monkeypatch.undo()
    tracer = sys.gettrace()
    sys.settrace(lambda *_: None)  # As notebook 7's widget does. A stopped thread must not make it hang.
    try:
        assert make.grade(load(make.solution.read_text(encoding="utf-8")))[0].status == "passed"
    finally:
        sys.settrace(tracer)


def test_a_traceback_holds_only_the_learners_lines():
    result = first_result(f" print('debugging')\n reply = {SEND}\n reply.no_such_field")
    assert result.message == "Your code raised `AttributeError`."
    assert result.traceback.count("line ") == 1
    assert result.traceback.startswith("line 5, in chat:\n    reply.no_such_field")
    assert (result.printed, result.exchanges[0].status) == ("debugging\n", 200)


def test_feedback_hints_and_the_solution_in_a_kernel(tmp_path):
    cells = {
        "setup": "from loopkit.lessons import conversations as lesson",
        "make": f"def chat(client, history, text):\n while True:\n  try: {SEND}\n  except: pass",
        "check": "lesson.make.check()",
    }
    with Frontend(cells, tmp_path) as notebook:
        assert "50 requests" in notebook.run_all().text("check")
        notebook.run("make", f"def chat(client, history, text):\n {SEND}\n return '<b>', []")
        feedback = notebook.run("check")
        assert all(part in feedback for part in ("Expected 'Your ticket", "Yours '<b>'", "Request 1"))
        assert "Hint" not in feedback
        notebook.click("check", "Hint 1 of 3")
        assert "Hint 1." in notebook.run("check")
        assert "Hint 2." not in notebook.text("check")
        assert "def chat" not in notebook.text("check")
        notebook.click("check", "Show the solution")
        assert "def chat" in notebook.text("check")

        assert "did not see that code" not in notebook.text("check")
        with pytest.raises(AssertionError, match="SyntaxError"):
            notebook.run("make", "def chat(client, history, text)")
        assert "did not see that code" in notebook.run("check")


def graded(source, *checks):
    checks = [Check("", check) for check in checks]
    return Exercise("", ["step"], checks, [], make.solution, is_scoreboard=True).grade(load(source))


def known(trial):
    expect_equal(trial.call("step", "end_turn"), "finish", "Finish.")


def unknown(trial):
    expect_equal(type(trial.attempt("step", "new").error), NotImplementedError, "Raise.")


BRANCH = "def step(reason):\n if reason == 'end_turn': return 'finish'\n "
TABLE = "def step(reason): return {'end_turn': lambda _: 'finish'}.get(reason, fail)(reason)\n"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (BRANCH + "raise NotImplementedError(f'No branch for {reason}')", "passed"),
        (BRANCH + "raise NotImplementedError", "passed"),
        (TABLE + "def fail(reason): raise NotImplementedError(reason)", "passed"),
        ("def step(reason):\n 'To do.'\n raise NotImplementedError", "not attempted"),
        ("def step(reason): raise NotImplementedError('to do')", "not attempted"),
        ("def step(reason): helper()\ndef helper(): raise NotImplementedError", "not attempted"),
    ],
)
def test_only_a_stub_is_not_attempted(source, status):
    assert [result.status for result in graded(source, unknown, known)] == [status, status]


def test_a_bug_in_a_check_is_not_blamed_on_the_learner():
    (result,) = graded(BRANCH + "pass", lambda trial: trial.call("step", "end_turn").no_such_method())
    assert "in the check's own lines" in result.message
    assert "AttributeError" in result.traceback


def test_logging_an_interrupt_and_asyncio_in_a_kernel(tmp_path):
    cells = {
        "setup": "import asyncio, logging, os, signal, sys, time\nlogging.basicConfig(level='INFO')\n"
        "from loopkit.lessons import conversations as lesson",
        "make": "def chat(client, history, text):\n while True:\n"
        f"  logging.info('x' * 900); print('y' * 900, file=sys.stderr); {SEND}",
        "check": "lesson.make.check()",
    }
    with Frontend(cells, tmp_path) as notebook:
        notebook.run_all()
        assert not [output for output in notebook.cells["check"].outputs if output.output_type == "stream"]
        assert all(part in notebook.text("check") for part in ("What your code printed", "xxx", "yyy"))

        notebook.run("make", "def chat(client, history, text): return asyncio.run(asyncio.sleep(0))")
        assert "fails in a notebook" in notebook.run("check")

        notebook.run("make", "def chat(*_): os.kill(os.getpid(), signal.SIGINT); time.sleep(3)")
        with pytest.raises(AssertionError, match="KeyboardInterrupt"):
            notebook.run("check")
        assert notebook.cells["check"].outputs[-1].traceback == ["You interrupted the check."]
