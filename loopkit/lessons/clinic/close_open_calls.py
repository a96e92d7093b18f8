from typing import Any

INTERRUPTED = "This call was interrupted. It may or may not have taken effect."


def blocks_of(message: dict[str, Any]) -> list[dict[str, Any]]:
    content = message["content"]
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return list(map(dict, content))


def close_open_calls(messages: list[Any]) -> list[Any]:
    answered = {block.get("tool_use_id") for message in messages for block in blocks_of(message)}
    closed: list[Any] = []
    owed: list[dict[str, Any]] = []
    for message in messages:
        if owed and message["role"] == "user":
            message = {"role": "user", "content": owed + blocks_of(message)}
        elif owed:
            closed.append({"role": "user", "content": owed})
        closed.append(message)
        owed = [
            {"type": "tool_result", "tool_use_id": block["id"], "content": INTERRUPTED, "is_error": True}
            for block in blocks_of(message)
            if block["type"] == "tool_use" and block["id"] not in answered
        ]
    return [*closed, {"role": "user", "content": owed}] if owed else closed
