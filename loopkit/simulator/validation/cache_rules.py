"""The API's rules about cache marks."""

from collections.abc import Iterator
from itertools import pairwise

from loopkit.simulator.blocks import THINKING, as_blocks
from loopkit.simulator.validation.merged_request import MergedRequest, Violation
from loopkit.simulator.wire import Json

MAX_CACHE_MARKS = 4
Mark = tuple[str, Json, str]  # Its place as sent, the block and the TTL.


def cache_marks(merged: MergedRequest) -> list[Mark]:
    """The marks in the order in which the API reads them. The automatic one is last."""
    request = merged.request
    groups = [request.get("tools", []), as_blocks(request.get("system")), *merged.turns]
    marks = [
        (merged.where(turn, at) if turn >= 0 else f"{('tools', 'system')[turn]}.{at}", block, _ttl(mark))
        for turn, blocks in enumerate(groups, start=-2)
        for at, block in enumerate(blocks)
        if (mark := block.get("cache_control") or (type(block.get("content")) is list and _inner_mark(block)))
    ]
    if automatic := request.get("cache_control"):
        markable = [block for blocks in merged.turns for block in blocks if block["type"] not in THINKING]
        marks += [("cache_control", block, _ttl(automatic)) for block in markable[-1:]]
    return marks


def _inner_mark(result: Json) -> Json | None:
    parts = result["content"] if result.get("type") == "tool_result" else ()
    return parts[-1].get("cache_control") if parts else None


def _ttl(mark: Json) -> str:
    return "1h" if isinstance(mark, dict) and mark.get("ttl") == "1h" else "5m"


def bad_cache_marks(merged: MergedRequest) -> Iterator[Violation]:
    marks = cache_marks(merged)
    shares_a_block = len(marks) > 1 and marks[-1][0] == "cache_control" and marks[-1][1] is marks[-2][1]
    if (count := len(marks) - shares_a_block) > MAX_CACHE_MARKS:
        limit = f"A maximum of {MAX_CACHE_MARKS} blocks with cache_control may be provided."
        yield "messages", f"{limit} Found {count}."
    for (_, earlier, earlier_ttl), (where, block, ttl) in pairwise(marks):
        if block is earlier and ttl != earlier_ttl:
            problem = f"but the target block already has cache_control with ttl='{earlier_ttl}'."
            yield where, f"Top-level cache_control has ttl='{ttl}' {problem}"
        elif (earlier_ttl, ttl) == ("5m", "1h"):
            problem = "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block."
            yield where, f"{where.removesuffix('cache_control')}.cache_control.ttl: {problem}".lstrip(".")
    for where, block, _ in marks:
        if block.get("text") == "" and where != "cache_control":
            yield where, f"{where}.text: cache_control cannot be set for empty text blocks"
        elif block.get("defer_loading"):
            problem = "cannot have both defer_loading=true and cache_control set."
            yield where, f"Tool '{block.get('name')}' {problem}"
