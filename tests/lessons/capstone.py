import re

import nbformat
from support.lesson_cases import Claim
from support.workbook import ROOT

PREDICTIONS = {
    "first-test": 'The status `"done"`, so your test passes',
    "trace-id": "Raises `CallLimit` after 20 requests",
    "cost": "4,000 tokens",
    "runner": "Returns the partial reply",
}

CELLS = {cell.id: cell.source for cell in nbformat.read(ROOT / "notebooks/practice/capstone.ipynb", 4).cells}
ANSWER = re.search(r"```python\n(.*?)```", CELLS["modify-answer"], re.S)[1]
WHEN = '"Use this when a question names a subject and you have no id yet. "'

CLAIMS = [
    Claim("the naive loop fails most of the gauntlet", "naive-score", r"✗ 12 of 42 passed"),
    Claim("the reference tools stand in", "handlers", r"reference tools.*note-003: Oven repair"),
    Claim(
        "the strong pair gets the two questions that the weak pair misses",
        "compare",
        r"^[^✗]*(✗ no tool ✓ search_notes[^✗]*){2}Simulated",
        live=False,
    ),
    Claim("the assistant answers from a note", "assistant", r"reference loop.*7"),
    Claim("the model reports the handler's bug", "first-test", "missing 1 required"),
    Claim("the two given tests find two bugs", "modify", "find 2 of 5"),
    Claim(
        "a test that always fails finds nothing",
        "modify",
        "fails on the assistant that has no bug: AssertionError",
        edits={"    pass": "    assert False"},
    ),
    Claim(
        "the tests in the fold find all five",
        "modify",
        "find 5 of 5",
        edits={
            "lesson.try_tests(": f"{ANSWER}\nlesson.try_tests(",
            "    demo_assistant,": "demo_assistant, demo_test_a_refusal_is_reported, "
            "demo_test_an_outage_raises,",
        },
    ),
    Claim("four rounds take five requests", "ledger", r"4 tool_use.*5 end_turn"),
    Claim("the chart has a bar for each request", "chart", r"Short note, request 1.*Long note, request 5"),
    Claim(
        "the loop's totals equal the client's, with a discarded reply",
        "audit",
        r"refusal.*says (\d+), the client says \1 .*says (\d+), the client says \2$",
    ),
    Claim("nothing is saved until there is a loop", "save", "Nothing was saved"),
    Claim("a sentence can be taken out", "descriptions", "get_note", edits={WHEN: ""}),
    Claim("without it the strong pair misses too", "compare", "✗ no tool ✗ no tool", rerun=True, live=False),
]
