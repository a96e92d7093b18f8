from typing import Any


def is_question(message: dict[str, Any]) -> bool:
    content = message["content"]
    return message["role"] == "user" and (
        isinstance(content, str) or all(block["type"] != "tool_result" for block in content)
    )


def trim(messages: list[Any], keep: int) -> list[Any]:
    starts = [index for index, message in enumerate(messages) if is_question(message)]
    fitting = [index for index in starts if len(messages) - index <= keep]
    return messages[min(fitting, default=max(starts, default=0)) :]
