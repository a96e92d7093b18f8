"""Binds a thinking block to its conversation with no state: the signature is a digest of what came before."""

import json
from collections.abc import Iterator
from hashlib import blake2b

from loopkit.simulator.blocks import THINKING, as_blocks, normalised
from loopkit.simulator.validation.merged_request import MergedRequest, merge
from loopkit.simulator.wire import Json

BOUND = "simulated_bound_"
_canonical = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def sign(content: list[Json], request: Json) -> None:
    reply = {"role": "assistant", "content": content}
    for _, _, block, expected in _expected(merge(request | {"messages": [*request["messages"], reply]})):
        if any(block is own for own in content):
            block["signature"] = expected


def misbound(merged: MergedRequest) -> Iterator[tuple[int, int]]:
    """The turn and position of each block that was signed here, for a different conversation."""
    if merged.model and merged.model.binds_thinking and merged.blocks["thinking"]:
        for turn, position, block, expected in _expected(merged):
            if block["signature"].startswith(BOUND) and not block["signature"].startswith(expected):
                yield turn, position


def drops_misbound(request: Json) -> bool:
    binding = request.get("thinking", {}).get("block_binding") or {}
    return binding.get("prefix_mismatch_behavior") == "drop_block"


def _expected(merged: MergedRequest) -> Iterator[tuple[int, int, Json, str]]:
    """Each thinking block, with how its signature must start.

    That includes a digest of the last valid thinking block, so only the oldest ones may be left out.
    """
    settings = [*merged.request.get("tools", ()), *as_blocks(merged.request.get("system"))]
    prefix, previous = blake2b(_canonical(list(map(normalised, settings))).encode(), digest_size=12), ""
    for turn, blocks in enumerate(merged.turns):
        for position, block in enumerate(blocks):
            if block["type"] not in THINKING:
                prefix.update(_canonical([merged.roles[turn], normalised(block)]).encode())
            elif "signature" in block:
                expected = BOUND + prefix.hexdigest() + previous
                yield turn, position, block, expected
                if block["signature"].startswith(expected):
                    previous = blake2b(block["signature"].encode(), digest_size=6).hexdigest()
