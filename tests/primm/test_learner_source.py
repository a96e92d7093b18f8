"""Which cells are kept. test_carrying.py tries the same in a kernel."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopkit.primm.exercises.checking import load
from loopkit.primm.exercises.learner_source import History
from loopkit.statements import Cell

SETUP = (
    "from loopkit import MODEL, connect\nfrom loopkit.lessons import the_loop as lesson\nclient = connect()"
)


def kept(*cells):
    cells = [cell if isinstance(cell, Cell) else Cell(cell, cell) for cell in cells]
    return History(cells, ["client"]).source(["f"])


@pytest.mark.parametrize(
    "cells",
    [
        ["try:\n import no_such as m\nexcept ImportError:\n import math as m", "f = lambda: m.isqrt(49)"],
        ["N = 3\nif N > 5:\n N = 0\nelse:\n M = 4", "def f(): return N + M"],
        ["def f(): return 3", "f = (lambda g: lambda: g() * 2)(f)", "f = (lambda g: lambda: g() + 1)(f)"],
        ["def f(): return 0", "%%time\ndef f(): return 7"],
        ["def f(): return 7", "%%writefile f.py\ndef f(): return 0"],
        ["n = %time 1\nlen?\n%pip list\nif True:\n    !ls\ndef f(): return 7"],
        ["T = []\ndef add(n): T.append(n)\ndef f(): return sum(T)", "add(3)", "T += [1]", "T.append(3)"],
        ["def f(n=0): return n or T[0](f.n)\nT = {}", "T[0] = f", "f.n = 7"],
        [
            "import functools\n@functools.singledispatch\ndef g(n): return 0\ndef f(): return g(1)",
            "@g.register\ndef _(n: int): return 7",
        ],
        [
            "class R(dict):\n def on(self, g): self[0] = g\nr = R()\nf = lambda: r[0]()",
            "@r.on\ndef g(): return 7",
        ],
        ["T = {0: {}}\nK = 1\ndef f(): return T[0][1]", "T[0][K] = 7"],
        [
            "class R(dict):\n def on(self, k): return lambda g: self.update({k: g})\nr = R()",
            "f = lambda: r[0]()",
            "K = 0\n@r.on(K)\ndef g(): return 7",
        ],
        ["T = []\ndef f(): return 7 * len(T)", "@T.append\nasync def g(): ..."],
        ["T = [9]", "T.append(9)", "T = [7]", "def f(): return sum(T)"],
        ["import math\n1", "from __future__ import annotations\n1", "def f() -> Later: return math.ceil(7)"],
        ["N = 7", "from __future__ import annotations\ndef f() -> Later: return N"],
        ["from __future__ import annotations\nprint(1)", "def f() -> Later: return 7"],
        [Cell("a", "class A: n = 0"), "class B(A): ...\ndef f(): return B.n", Cell("a", "class A: n = 7")],
        [Cell("a", "N = 0\nM = 3"), "N = 0\ndef f(): return N + M", Cell("a", "N = 4\nM = 3")],
        [Cell("a", "N = 7\ndef f(): return 0"), Cell("a", "def f(): return N")],
        ["T = [7]\ndef f(): return sum(T)", Cell("a", "T.append(1)"), Cell("a", "# undone\npass")],
        ["def f(): return 7", Cell("b", "import jsno\ndef f(): return 0", failed_at=1)],
        ["def f(): return 0", Cell("b", "def f(): return 7\n1 / 0", failed_at=2)],
    ],
)
def test_the_kept_code_does_what_the_notebook_did(cells):
    assert load(kept(*cells))["f"]() == 7


@pytest.mark.parametrize("helper", ["def g(): ...", "async def g(): ...", "class g: ..."])
def test_a_failed_edit_of_a_helper_is_noticed(helper):
    cells = [Cell("a", helper), Cell("b", "def f(): return g"), Cell("a", f"1 / 0\n{helper}", failed_at=1)]
    assert History(cells).has_failed_edit(["f"])


def test_two_modules_of_one_package_are_both_imported():
    source = kept("import xml.dom\nprint(1)", "import xml.sax\nprint(2)", "def f(): return xml.dom, xml.sax")
    assert source.startswith("import xml.dom\nimport xml.sax\n\n\ndef f")


def test_cells_that_the_code_does_not_need_stay_behind():
    mine = "import time\nLOG = []\ndef f(reply=0):\n    LOG.append(time.time())\n    return reply"
    others = ["f(3)", "print(LOG)", "time.sleep(1)", "import time\nreply = 1", "LOG.append(f(client))"]
    assert kept(SETUP, "reply = client.messages.create()", mine, *others) == mine + "\n"


@pytest.mark.parametrize(
    "trial",
    [
        "print(f(client))",
        "outcome = f(\n    client,\n)\nprint(outcome.text)",
        "answers = [f(client) for _ in 'ab']",
        "if __name__ == '__main__':\n    f(anthropic.Anthropic())",
        "own = anthropic.Anthropic()\nf(own)",
        "demo()",
        "from loopkit import simulate\nf(simulate())",
        "demo()\nassert SENT",
        "await f(0)",
        "display(1)",
    ],
)
def test_a_trial_run_is_kept_as_a_comment(trial):
    mine = "import anthropic\nSENT = []\ndef f(client): SENT.append(1)\ndef demo(): f(client)\n"
    source = kept(SETUP, mine + trial)
    assert source.startswith(mine)
    assert all(f"\n# {line}\n" in source for line in trial.splitlines())
    assert load(source)["SENT"] == []


def test_a_request_through_a_client_from_another_file_is_kept_as_a_comment():
    source = kept("import helper\ndef f(own): own.messages.create()\nf(helper.new_client())")
    assert source.endswith("\n# f(helper.new_client())\n")


def test_code_typed_into_the_setup_cell_does_not_bring_that_notebooks_lesson():
    source = kept(SETUP + "\ndef f(): return MODEL")
    assert [line for line in source.splitlines() if line and not line.startswith("#")] == [
        "from loopkit import MODEL",
        "def f(): return MODEL",
    ]


PIECES = [
    "def f(): return g",
    "g = f",
    "g = [g]",
    "g.x = f",
    "@g\nclass f(g): ...",
    "import g.a",
    "%g",
    "f(",
    "del g",
    "from g import *",
    "g(client)",
    "# é",
]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from(PIECES)), st.integers(0, 20))))
def test_any_history_gives_code_that_compiles(runs):
    compile(kept(*(Cell(name, "\n".join(lines), failed_at) for name, lines, failed_at in runs)), "", "exec")
