from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from anthropic import Anthropic
from anthropic.types import ToolUseBlock, Usage

Json = dict[str, Any]
Handlers = Mapping[str, Callable[..., Any]]


@dataclass
class Outcome:
    status: str
    text: str
    messages: list[Any]  # Fit to send again with a new question.
    usage: list[Usage]
    detail: Any = None


class LoopError(Exception):
    def __init__(self, why: str, messages: list[Any]) -> None:
        super().__init__(why)
        self.messages = messages


class CallLimit(LoopError): ...


class UnknownStop(LoopError): ...


def run_calls(calls: Sequence[ToolUseBlock], handlers: Handlers) -> list[Json]:
    def answer(call: ToolUseBlock) -> Json:
        content = handlers[call.name](**call.input)
        return {"type": "tool_result", "tool_use_id": call.id, "content": content}

    with ThreadPoolExecutor() as pool:
        return list(pool.map(answer, calls))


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
        text = "".join(block.text for block in reply.content if block.type == "text")
        calls = [block for block in reply.content if block.type == "tool_use"]
        turn = [{"role": "assistant", "content": reply.content}]
        match reply.stop_reason:
            case "tool_use":
                results = run_calls(calls, handlers)
                messages += [*turn, {"role": "user", "content": results}]
            case "end_turn":
                return Outcome("done", text, messages + turn, usage)
            case other:
                raise UnknownStop(f"No branch for the stop reason {other!r}.", messages)
    raise CallLimit(f"No answer after {max_calls} model calls.", messages)
