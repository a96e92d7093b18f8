"""What can still be read of a malformed request, so that one bad field hides no fault elsewhere."""

from typing import Any

from loopkit.simulator.validation.fields import Path
from loopkit.simulator.wire import Json

ROLES = ("user", "assistant", "system")
UNREADABLE: Json = {"type": "unreadable"}  # No rule is about this type, yet it keeps its neighbours' places.


def place_of(path: Path) -> Path:
    """The block, message, tool or top-level field that holds a malformed value."""
    if path[:1] == ("messages",) and path[2:3] == ("content",) and len(path) > 3:
        return path[:4]
    return path[:2] if path[0] in ("messages", "tools") else path[:1]


def drop_malformed(request: Json, malformed: list[Path]) -> Json:
    """A well-formed copy in which every message, block and tool keeps its index."""
    broken = {place_of(path) for path in malformed}
    kept = {name: value for name, value in request.items() if (name,) not in broken}
    messages = kept.get("messages", [None])
    kept["messages"] = [_message(message, index, broken) for index, message in enumerate(messages)]
    if "tools" in kept:
        kept["tools"] = [
            _strings(tool, "name") if ("tools", index) in broken else tool
            for index, tool in enumerate(kept["tools"])
        ]
    elif "tools" in request:
        kept["tools"] = [{}]  # Some tool, of unknown name.
    return kept


def _message(message: Any, index: int, broken: set[Path]) -> Json:
    fields = message if isinstance(message, dict) else {}
    content = fields.get("content")
    if isinstance(content, list):
        content = [
            _block(block) if ("messages", index, "content", position) in broken else block
            for position, block in enumerate(content)
        ]
    elif not isinstance(content, str):
        content = [_block(content)]  # Often one block that was not put in a list.
    return {"role": fields["role"] if fields.get("role") in ROLES else "user", "content": content}


def _block(block: Any) -> Json:
    """Calls and results keep their ids, so that their partners do not look abandoned."""
    kind = block.get("type") if isinstance(block, dict) else None
    if kind in ("tool_use", "server_tool_use") and isinstance(block.get("id"), str):
        return {"name": "", "input": block.get("input"), **_strings(block, "type", "id", "name")}
    if kind == "tool_result" and isinstance(block.get("tool_use_id"), str):
        return {"content": [UNREADABLE], **_strings(block, "type", "tool_use_id")}
    return {"type": "redacted_thinking"} if kind == "thinking" else UNREADABLE


def _strings(value: Any, *names: str) -> Json:
    fields = value if isinstance(value, dict) else {}
    return {name: fields[name] for name in names if isinstance(fields.get(name), str)}
