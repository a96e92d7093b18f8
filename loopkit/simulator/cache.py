"""The prompt cache. It holds a digest and an expiry time for each marked prefix, and no text."""

import time
from collections.abc import Iterator
from hashlib import blake2b
from threading import Lock
from typing import NamedTuple

from pydantic_core import to_json

from loopkit.simulator import count
from loopkit.simulator.blocks import as_blocks, normalised
from loopkit.simulator.validation.cache_rules import cache_marks
from loopkit.simulator.validation.merged_request import MergedRequest, merge
from loopkit.simulator.wire import Json

TTL_SECONDS = {"5m": 300, "1h": 3600}
LOOK_BACK, MOST_ENTRIES = 20, 10_000


class Prefix(NamedTuple):
    digest: bytes
    tokens: int
    position: int
    ttl: str | None  # None where there is no mark.


class PromptCache:
    def __init__(self) -> None:
        self.skipped_seconds = 0.0
        self._entries: dict[bytes, tuple[float, str]] = {}  # Last use and TTL, least recently used first.
        self._lock = Lock()

    def use(self, request: Json, usage: Json) -> None:
        """Read and write the request's prefixes, and move their tokens to the cache counts in `usage`."""
        merged = merge(request)
        prefixes, minimum = list(_prefixes(merged)), merged.model.cache_minimum if merged.model else 0
        marked = [prefix for prefix in prefixes if prefix.ttl and prefix.tokens >= minimum]
        near = [p for p in prefixes if any(0 <= mark.position - p.position < LOOK_BACK for mark in marked)]
        now, cached = time.monotonic() + self.skipped_seconds, 0
        with self._lock:
            for prefix in reversed(near):
                used, ttl = self._entries.get(prefix.digest, (0, ""))
                if ttl and now - used < TTL_SECONDS[ttl] and prefix.tokens <= marked[-1].tokens:
                    cached = usage["cache_read_input_tokens"] = prefix.tokens
                    marked.append(prefix._replace(ttl=ttl))  # A read renews the entry.
                    break
            for prefix in marked:
                written = max(prefix.tokens - cached, 0)
                usage["cache_creation"][f"ephemeral_{prefix.ttl}_input_tokens"] += written
                cached += written
                self._entries.pop(prefix.digest, None)
                self._entries[prefix.digest] = now, str(prefix.ttl)
            while len(self._entries) > MOST_ENTRIES:
                del self._entries[next(iter(self._entries))]
        usage["cache_creation_input_tokens"] = cached - usage["cache_read_input_tokens"]
        usage["input_tokens"] -= cached


def _prefixes(merged: MergedRequest) -> Iterator[Prefix]:
    """The request up to each of its blocks. A setting is part of the first section that it changes."""
    request, output = merged.request, merged.request.get("output_config") or {}
    tools = sorted(request.get("tools", []), key=lambda tool: tool.get("name") == "web_search")
    tool_prompt = count.TOOL_PROMPT_OPENING if tools else 0
    controls = request.get("tool_choice", {"type": "auto"}), request.get("thinking"), output.get("effort")
    sections = [
        (merged.model and merged.model.id, tool_prompt, tools),
        ((request.get("speed"), output.get("format")), 0, as_blocks(request.get("system"))),
        ((controls, bool(merged.images)), count.hidden_tokens(request) - tool_prompt, []),
        *((role, count.MESSAGE, blocks) for role, blocks in zip(merged.roles, merged.turns, strict=True)),
    ]
    ttls = {id(block): ttl for _, block, ttl in cache_marks(merged)}
    digest, tokens, position, previous = blake2b(digest_size=16), count.REQUEST_START, 0, None
    for settings, overhead, blocks in sections:
        digest.update(to_json(settings))
        tokens += overhead
        for block in blocks:
            digest.update(to_json(normalised(block)))
            tokens += count.tool_tokens(block) if blocks is tools else count.block_tokens(block)
            position += block.get("type") != previous or previous not in ("tool_use", "tool_result")
            previous = block.get("type")
            yield Prefix(digest.digest(), tokens, position, ttls.get(id(block)))
