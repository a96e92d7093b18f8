from collections.abc import Callable
from typing import Any

from anthropic.types import Message


def answer_calls(response: Message, handlers: dict[str, Callable[..., str]]) -> list[dict[str, Any]]:
    calls = [block for block in response.content if block.type == "tool_use"]
    results = [
        {"type": "tool_result", "tool_use_id": call.id, "content": handlers[call.name](**call.input)}
        for call in calls
    ]
    return [{"role": "assistant", "content": response.content}, {"role": "user", "content": results}]
