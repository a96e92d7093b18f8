from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from anthropic import Anthropic
from anthropic.types import Message, ToolUseBlock, Usage

Json = dict[str, Any]
Handlers = Mapping[str, Callable[..., Any]]


@dataclass
class Outcome:
    status: str
    text: str
    messages: list[Any]  # A new question can follow these.
    usage: list[Usage]
    detail: Any = None


class LoopError(Exception):
    def __init__(self, why: str, messages: list[Any]) -> None:
        super().__init__(why)
        self.messages = messages


class CallLimit(LoopError): ...


class UnknownStop(LoopError): ...


def split_reply(response: Message) -> tuple[str, list[ToolUseBlock]]:
    text = "".join(block.text for block in response.content if block.type == "text")
    calls = [block for block in response.content if block.type == "tool_use"]
    return text, calls


def answer_calls(response: Message, handlers: Handlers) -> list[Json]:
    _, calls = split_reply(response)
    results = [
        {"type": "tool_result", "tool_use_id": call.id, "content": handlers[call.name](**call.input)}
        for call in calls
    ]
    return [{"role": "assistant", "content": response.content}, {"role": "user", "content": results}]


def run_agent(
    client: Anthropic,
    question: str,
    tools: Sequence[Any],
    handlers: Handlers,
    *,
    history: Sequence[Any] = (),
    max_calls: int = 10,
    **request: Any,
) -> Outcome:
    messages: list[Any] = [*history, {"role": "user", "content": question}]
    usage: list[Usage] = []
    for _ in range(max_calls):
        reply = client.messages.create(tools=tools, messages=messages, **request)
        usage.append(reply.usage)
        match reply.stop_reason:
            case "tool_use":
                messages += answer_calls(reply, handlers)
            case "end_turn":
                text, _ = split_reply(reply)
                messages.append({"role": "assistant", "content": reply.content})
                return Outcome("done", text, messages, usage)
            case other:
                raise UnknownStop(f"No branch for the stop reason {other!r}.", messages)
    raise CallLimit(f"No answer after {max_calls} requests.", messages)
