"""The notebooks' tests can fail: with a simulator rule taken out, those that teach it do."""

import pytest
from support.claiming import work_through
from support.workbook import CONCEPTS

WITHOUT = """
from loopkit.simulator import shape
from loopkit.simulator.validation import history_rules
for steps in (history_rules.RULES, shape.STEPS):
    steps[:] = [step for step in steps if step.__name__ != {!r}]
del history_rules, shape, steps
"""


@pytest.mark.parametrize(
    ("rule", "number"),
    [
        ("unexpected_result", 6),
        ("unanswered_call", 6),
        ("unanswered_call", 8),
        ("misbound_thinking", 15),
        ("apply_tool_choice", 10),
        ("apply_tool_choice", 11),
        ("apply_stop_sequences", 16),
    ],
)
def test_a_broken_rule_fails_its_notebook(rule, number, tmp_path):
    path = CONCEPTS[number - 1]
    with pytest.raises(AssertionError, match=rf"{path.name}, cell [\w-]+: claims"):
        work_through(path, tmp_path, prelude=WITHOUT.format(rule))
