"""Six questions for two similar tools, and a table of the tool that the model called first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from loopkit.kit import View, badge, note, recording, stack, table

SIMULATED = (
    "Simulated: the simulator only matches words, so this table is not a grade. In live mode, the same cell "
    "measures the real model."
)
LIVE = "Measured on the live model, once each. Run it a few times before you trust a difference."

AFTER_A_SEARCH = (
    {"role": "user", "content": "Find notes about flour"},
    {
        "role": "assistant",
        "content": [
            {"type": "tool_use", "id": "toolu_1", "name": "search_notes", "input": {"query": "flour"}}
        ],
    },
    {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "content": "note-001: Flour supplier"}],
    },
    {"role": "assistant", "content": "One note matches: note-001, Flour supplier."},
)


@dataclass(frozen=True)
class Case:
    kind: str
    question: str
    wanted: str
    history: Sequence[Any] = ()


CASES = (
    Case("A topic", "What do my notes say about allergens?", "search_notes"),
    Case("An exact id", "Show me note-004", "get_note"),
    Case("After a search", "Open that note", "get_note", AFTER_A_SEARCH),
    Case("A topic with no match", "Is there anything about croissants?", "search_notes"),
    Case("No word about notes", "What did we decide on pricing?", "search_notes"),
    Case("A topic, with the verb get", "Get the note about the market stall", "search_notes"),
)


def compare(first_tool: Callable[[Any, list[Any]], str | None], **pairs: Any) -> View:
    """One column for each pair of definitions."""

    def cell(case: Case, tools: Any) -> View:
        chosen = first_tool(tools, [*case.history, {"role": "user", "content": case.question}])
        return badge(chosen or "no tool", "good" if chosen == case.wanted else "bad")

    with recording() as log:
        rows = [
            [case.kind, case.question, *(cell(case, tools) for tools in pairs.values())] for case in CASES
        ]
    is_simulated = all(exchange.simulated for exchange in log)
    return stack(table(["Case", "Question", *pairs], rows), note(SIMULATED if is_simulated else LIVE))
