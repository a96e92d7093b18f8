from typing import Any

THINKING = ("thinking", "redacted_thinking")


def is_question(message: dict[str, Any]) -> bool:
    content = message["content"]
    if message["role"] != "user" or content == "Please continue.":
        return False
    return isinstance(content, str) or all(block["type"] != "tool_result" for block in content)


def without_thinking(message: dict[str, Any]) -> dict[str, Any]:
    if isinstance(message["content"], str):
        return message
    return message | {
        "content": [block for block in message["content"] if dict(block)["type"] not in THINKING]
    }


def trim(messages: list[Any], keep: int) -> list[Any]:
    starts = [index for index, message in enumerate(messages) if is_question(message)]
    fitting = [index for index in starts if len(messages) - index <= keep]
    start = min(fitting, default=max(starts, default=0))
    return [without_thinking(message) for message in messages[start:]] if start else messages
