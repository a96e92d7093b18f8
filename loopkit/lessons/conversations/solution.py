from typing import Any

from anthropic import Anthropic

from loopkit import MODEL


def chat(client: Anthropic, history: list[Any], text: str) -> tuple[str, list[Any]]:
    messages: list[Any] = [*history, {"role": "user", "content": text}]
    reply = client.messages.create(model=MODEL, max_tokens=200, messages=messages)
    answer = "".join(block.text for block in reply.content if block.type == "text")
    return answer, [*messages, {"role": "assistant", "content": reply.content}]
