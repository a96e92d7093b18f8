import inspect
import json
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


def is_block(item: object) -> bool:
    match item:
        case {"type": "text", "text": str(), **others}:
            return not others
        case {"type": "image" | "document", "source": dict()}:
            return True
    return False


def call_tool(handlers: Handlers, name: str, args: Json) -> tuple[str | list[Json], bool]:
    if name not in handlers:
        return f"There is no tool {name}. Choose from {list(handlers)}.", True
    try:
        value = handlers[name](**args)
        if inspect.iscoroutine(value):
            value.close()
            return f"{name} did not run: its handler is async, and this loop is not.", True
        if isinstance(value, str) or (isinstance(value, list) and value and all(map(is_block, value))):
            return value, False
        return json.dumps(value, default=str), False
    except Exception as error:
        return f"{type(error).__name__}: {error}", True


def result_for(call: ToolUseBlock, content: str | list[Json], failed: bool) -> Json:
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": failed}


def run_calls(calls: Sequence[ToolUseBlock], handlers: Handlers, serial: bool = False) -> list[Json]:
    def answer(call: ToolUseBlock) -> Json:
        return result_for(call, *call_tool(handlers, call.name, call.input))

    if serial or len(calls) == 1:  # On the caller's thread, which sqlite3 requires.
        return [answer(call) for call in calls]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(answer, calls))


def drop_unfinished(messages: list[Any]) -> list[Any]:
    """A copy with no paused reply at its end, and no server call that lacks its result."""
    kept = list(messages)
    while kept[-1]["role"] == "assistant":
        kept.pop()
    match kept:  # A reply with calls of yours can also hold an unfinished search.
        case [*_, reply, {"content": [{"type": "tool_result"}, *_]}]:
            blocks = [(block, dict(block)) for block in reply["content"]]
            started = {b["id"] for _, b in blocks if b["type"] == "server_tool_use"}
            unfinished = started - {b.get("tool_use_id") for _, b in blocks}
            finished = [block for block, b in blocks if b.get("id") not in unfinished]
            kept[-2] = {**reply, "content": finished}
    return kept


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
    usage: list[Usage] = []
    rounds: list[object] = []
    asked_to_continue = False
    paused_text = ""
    for _ in range(max_calls):
        is_opening = len(messages) == len(history) + 1
        choice: Json = {"tool_choice": first_choice} if first_choice and is_opening else {}
        reply = client.messages.create(tools=tools, messages=messages, **(request | choice))
        usage.append(reply.usage)
        if reply.container:
            request["container"] = reply.container.id
        new_text, calls = split_reply(reply)
        text = paused_text + new_text
        turn = {"role": "assistant", "content": reply.content}
        match reply.stop_reason:
            case "tool_use" if calls:
                results = run_calls(calls, handlers, serial)
                messages += [turn, {"role": "user", "content": results}]
                paused_text = ""
                asked = [(call.name, call.input) for call in calls]
                rounds.append((asked, [result["content"] for result in results]))
                if rounds[-3:] == [rounds[-1]] * 3:
                    raise Stalled("Three rounds had the same calls and results.", messages)
            case "tool_use":
                raise Stalled("The reply stopped for a tool, but held no call.", messages)
            case "pause_turn":
                messages.append(turn)
                paused_text = text
            case "end_turn" if new_text.strip():
                return Outcome("done", text, [*messages, turn], usage)
            case "end_turn" if not asked_to_continue:
                messages = [*drop_unfinished(messages), {"role": "user", "content": "Please continue."}]
                asked_to_continue, paused_text = True, ""
            case "end_turn":
                return Outcome("empty", "", drop_unfinished(messages), usage)
            case "refusal" if fallback_model and request["model"] != fallback_model:
                request["model"] = fallback_model
            case "refusal":
                kept = drop_unfinished(messages) if rounds else list(history)
                return Outcome("refused", "", kept, usage, reply.stop_details)
            case other:
                raise UnknownStop(f"No branch for the stop reason {other!r}.", messages)
    raise CallLimit(f"No answer after {max_calls} requests.", messages)
