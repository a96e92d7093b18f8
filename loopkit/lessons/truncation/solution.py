import json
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


class Stalled(LoopError): ...


class UnknownStop(LoopError): ...


def call_tool(handlers: Handlers, name: str, args: Json) -> tuple[str, bool]:
    if name not in handlers:
        return f"There is no tool {name}. Choose from {list(handlers)}.", True
    try:
        value = handlers[name](**args)
        return value if isinstance(value, str) else json.dumps(value, default=str), False
    except Exception as error:
        return f"{type(error).__name__}: {error}", True


def run_calls(calls: Sequence[ToolUseBlock], handlers: Handlers) -> list[Json]:
    def answer(call: ToolUseBlock) -> Json:
        content, failed = call_tool(handlers, call.name, call.input)
        result = {"type": "tool_result", "tool_use_id": call.id, "content": content}
        return {**result, "is_error": failed}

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
    serial: bool = False,
    fallback_model: str | None = None,
    **request: Any,
) -> Outcome:
    messages: list[Any] = [*history, {"role": "user", "content": question}]
    paused: list[Any] = []  # Joins `messages` only once its turn is finished.
    usage: list[Usage] = []
    rounds: list[object] = []
    first_limit = request["max_tokens"]
    for _ in range(max_calls):
        if first_choice or serial:
            forced = None if rounds or paused else first_choice
            flag = {"disable_parallel_tool_use": True} if serial else {}
            request["tool_choice"] = {**(forced or {"type": "auto"}), **flag}
        reply = client.messages.create(tools=tools, messages=messages + paused, **request)
        usage.append(reply.usage)
        text = "".join(block.text for block in reply.content if block.type == "text")
        calls = [block for block in reply.content if block.type == "tool_use"]
        turn = [*paused, {"role": "assistant", "content": reply.content}]
        match reply.stop_reason:
            case "tool_use" if calls:
                results = run_calls(calls, handlers)
                messages += [*turn, {"role": "user", "content": results}]
                paused = []
                asked = [(call.name, call.input) for call in calls]
                rounds.append((asked, [result["content"] for result in results]))
                if rounds[-3:] == [rounds[-1]] * 3:
                    raise Stalled("Same calls, same results, three times.", messages)
            case "tool_use":
                raise Stalled("It stopped for a tool but called none.", messages)
            case "pause_turn":
                paused = turn
            case "end_turn" if text.strip():
                return Outcome("done", text, messages + turn, usage)
            case "end_turn":
                return Outcome("empty", "", messages, usage)
            case "refusal" if fallback_model and request["model"] != fallback_model:
                request["model"] = fallback_model
            case "refusal":
                return Outcome("refused", "", messages, usage, reply.stop_details)
            case "max_tokens" if calls and request["max_tokens"] == first_limit:
                request["max_tokens"] *= 2
            case "max_tokens" | "model_context_window_exceeded":
                return Outcome("truncated", text, messages, usage, reply.stop_reason)
            case other:
                raise UnknownStop(f"No branch for the stop reason {other!r}.", messages)
    raise CallLimit(f"No answer after {max_calls} model calls.", messages + paused)
