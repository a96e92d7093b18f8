from collections.abc import Callable
from typing import Any


def is_question(message: dict[str, Any]) -> bool:
    content = message["content"]
    if message["role"] != "user" or content == "Please continue.":
        return False
    return isinstance(content, str) or all(block["type"] != "tool_result" for block in content)


def without_thinking(message: dict[str, Any]) -> dict[str, Any]:
    if isinstance(message["content"], str):
        return message
    kept = [b for b in message["content"] if dict(b)["type"] not in ("thinking", "redacted_thinking")]
    return {**message, "content": kept}


def fit(history: list[Any], budget: int, count: Callable[[list[Any]], int]) -> list[Any]:
    if count(history) <= budget:
        return history
    plain = [without_thinking(message) for message in history]
    endings = [plain[start:] for start, message in enumerate(plain) if is_question(message)]
    for ending in endings:
        if count(ending) <= budget / 2:
            return ending
    if count(endings[-1]) <= budget:
        return endings[-1]
    raise ValueError("The newest question alone is over the budget.")
