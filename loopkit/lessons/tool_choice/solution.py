from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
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


class Stalled(LoopError): ...


class UnknownStop(LoopError): ...


def split_reply(response: Message) -> tuple[str, list[ToolUseBlock]]:
    text = "".join(block.text for block in response.content if block.type == "text")
    calls = [block for block in response.content if block.type == "tool_use"]
    return text, calls


def run_calls(calls: Sequence[ToolUseBlock], handlers: Handlers) -> list[Json]:
    def answer(call: ToolUseBlock) -> Json:
        content = handlers[call.name](**call.input)
        return {"type": "tool_result", "tool_use_id": call.id, "content": content}

    if len(calls) == 1:  # On the caller's thread, which sqlite3 requires.
        return [answer(call) for call in calls]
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
    first_choice: Json | None = None,
    **request: Any,
) -> Outcome:
    messages: list[Any] = [*history, {"role": "user", "content": question}]
    usage: list[Usage] = []
    rounds: list[object] = []
    asked_to_continue = False
    for _ in range(max_calls):
        is_opening = len(messages) == len(history) + 1
        choice: Json = {"tool_choice": first_choice} if first_choice and is_opening else {}
        reply = client.messages.create(tools=tools, messages=messages, **(request | choice))
        usage.append(reply.usage)
        text, calls = split_reply(reply)
        turn = {"role": "assistant", "content": reply.content}
        match reply.stop_reason:
            case "tool_use" if calls:
                results = run_calls(calls, handlers)
                messages += [turn, {"role": "user", "content": results}]
                asked = [(call.name, call.input) for call in calls]
                rounds.append((asked, [result["content"] for result in results]))
                if rounds[-3:] == [rounds[-1]] * 3:
                    raise Stalled("Three rounds had the same calls and results.", messages)
            case "tool_use":
                raise Stalled("The reply stopped for a tool, but held no call.", messages)
            case "end_turn" if text.strip():
                return Outcome("done", text, [*messages, turn], usage)
            case "end_turn" if not asked_to_continue:
                messages.append({"role": "user", "content": "Please continue."})
                asked_to_continue = True
            case "end_turn":
                return Outcome("empty", "", messages, usage)
            case other:
                raise UnknownStop(f"No branch for the stop reason {other!r}.", messages)
    raise CallLimit(f"No answer after {max_calls} requests.", messages)
