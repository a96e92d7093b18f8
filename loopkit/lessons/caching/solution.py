from collections.abc import Sequence
from typing import Any

from anthropic.types import Usage


def cacheable(system: str, tools: Sequence[Any], question: str, now: str) -> dict[str, Any]:
    mark = {"type": "ephemeral"}
    return {
        "tools": sorted(tools, key=lambda tool: tool["name"]),
        "system": [{"type": "text", "text": system, "cache_control": mark}],
        "question": f"The time is {now}. {question}",
        "cache_control": mark,
    }


def run_cost(usage: Sequence[Usage], usd_in: float, usd_out: float, read_factor: float) -> float:
    total = 0.0
    for each in usage:
        written = each.cache_creation_input_tokens or 0
        read = each.cache_read_input_tokens or 0
        total += (each.input_tokens + 1.25 * written + read_factor * read) * usd_in
        total += each.output_tokens * usd_out
    return total / 1_000_000
