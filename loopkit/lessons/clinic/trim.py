from typing import Any

THINKING = ("thinking", "redacted_thinking")


def is_question(messages: list[Any], index: int) -> bool:
    if index and messages[index - 1]["role"] == "user":
        return False  # Such as the loop's own "Please continue."
    content = messages[index]["content"]
    return messages[index]["role"] == "user" and (
        isinstance(content, str) or all(block["type"] != "tool_result" for block in content)
    )


def without_thinking(message: dict[str, Any]) -> dict[str, Any]:
    if isinstance(message["content"], str):
        return message
    return message | {
        "content": [block for block in message["content"] if dict(block)["type"] not in THINKING]
    }


def trim(messages: list[Any], keep: int) -> list[Any]:
    starts = [index for index in range(len(messages)) if is_question(messages, index)]
    fitting = [index for index in starts if len(messages) - index <= keep]
    start = min(fitting, default=max(starts, default=0))
    return [without_thinking(message) for message in messages[start:]] if start else messages
