"""The one set of helpers for a message's content, which is a string or a list of blocks."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from loopkit.simulator.wire import Json

THINKING = ("thinking", "redacted_thinking")
METADATA = ("cache_control", "caller")
_RAISE_TYPE_ERROR = json.JSONEncoder().default


def as_blocks(content: str | list[Json] | None) -> list[Json]:
    if isinstance(content, list):
        return content
    return [{"type": "text", "text": content}] if content else []


def blocks_of(holder: Json, kind: str = "") -> list[Json]:
    """The blocks of a message, a reply or a tool result: all of them, or those of one type."""
    return [block for block in as_blocks(holder.get("content")) if not kind or block["type"] == kind]


def text_of(content: str | list[Json] | None, separator: str = "\n") -> str:
    return separator.join([block["text"] for block in as_blocks(content) if block["type"] == "text"])


def normalised(block: Json) -> Json:
    """A block or a tool as the model reads it, so that two spellings of it compare equal."""
    kept = {key: value for key, value in sorted(block.items()) if value is not None and key not in METADATA}
    if block.get("type") == "tool_result":
        kept["content"] = [normalised(part) for part in blocks_of(block)]
    return kept


def as_json(value: Any, fallback: Callable[[Any], Any] = _RAISE_TYPE_ERROR) -> Any:
    """Plain lists and dicts, as the SDK would send them. `fallback` gets whatever the SDK cannot send."""

    def convert(part: Any) -> Any:
        if hasattr(part, "model_dump"):
            exclude = getattr(part, "__api_exclude__", None)
            return part.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude=exclude)
        if isinstance(part, Mapping):
            return dict(part)
        if isinstance(part, Iterable) and not isinstance(part, bytes | set):
            return list(part)
        return fallback(part)

    return json.loads(json.dumps(value, default=convert))
