"""The current turn: the user's latest question, and the calls and results since then."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from loopkit.simulator.blocks import as_blocks, text_of
from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import clip
from loopkit.simulator.wire import Json


@dataclass(slots=True, eq=False)  # Not frozen: the result is filled in when it is read.
class Call:
    name: str
    input: Json
    on_server: bool = False
    round: int = 0
    result: str = ""
    failed: bool = False
    key: str = field(init=False)  # The same for two calls that ask the same thing.

    def __post_init__(self) -> None:
        self.key = f"{self.name} {sorted(self.input.items())}".lower()


@dataclass(frozen=True)
class Turn:
    request: Json
    start: int  # The index of the turn's first message.
    question: str
    system: str
    calls: list[Call]
    open_calls: dict[str, Call]  # The server's, by id.
    prefill: str

    def said(self) -> Iterator[tuple[str, str]]:
        """The speaker and text of everything before this turn, newest first. A result's speaker is "tool"."""
        messages = self.request["messages"]
        for index in range(self.start - 1, -1, -1):
            for block in reversed(as_blocks(messages[index]["content"])):
                if block.get("type") == "text":
                    yield messages[index]["role"], clip(block["text"])
                elif block.get("type") == "tool_result" and not block.get("is_error"):
                    yield "tool", clip(text_of(block.get("content")))


def read_turn(request: Json) -> Turn:
    messages = request["messages"]
    last = len(messages) - 1
    while last > 0 and not _asks_something(messages[last]):
        last -= 1
    start = last
    while start > 0 and messages[start - 1]["role"] == "user" and _asks_something(messages[start - 1]):
        start -= 1
    question = "\n".join(text_of(message["content"]) for message in messages[start : last + 1]).strip()
    calls, open_calls = _calls_in(messages[last + 1 :])
    prefill = text_of(messages[-1]["content"]) if messages[-1]["role"] == "assistant" else ""
    system = clip(text_of(request.get("system")))
    return Turn(request, start, question, system, calls, open_calls, prefill)


def _asks_something(message: Json) -> bool:
    """A note beside tool results, or a bare "go on", leaves the earlier question standing."""
    if message["role"] != "user":
        return False
    content = message["content"]
    if content and isinstance(content, list) and content[0]["type"] == "tool_result":
        return content[-1]["type"] == "text" and "?" in text_of(content)
    return clip(text_of(content)).lower().strip(" .!").removeprefix("please ") not in lexicon.NUDGES


def _calls_in(messages: list[Json]) -> tuple[list[Call], dict[str, Call]]:
    """The calls with their results, and the server's open calls. A draft's blocks have no ids yet."""
    calls: list[Call] = []
    waiting: dict[str | None, Call] = {}
    for index, message in enumerate(messages):
        for block in () if isinstance(message["content"], str) else message["content"]:
            kind = block["type"]
            if kind in ("tool_use", "server_tool_use"):
                arguments = block["input"] if isinstance(block.get("input"), dict) else {}
                calls.append(Call(block["name"], arguments, kind != "tool_use", index))
                waiting[block.get("id")] = calls[-1]
            elif kind.endswith("tool_result") and (call := waiting.pop(block.get("tool_use_id"), None)):
                call.result, call.failed = _outcome(block)
    return calls, {key: call for key, call in waiting.items() if key and call.on_server}


def _outcome(block: Json) -> tuple[str, bool]:
    content = block.get("content")
    if block["type"] == "tool_result":
        return clip(text_of(content)), bool(block.get("is_error"))
    if isinstance(content, dict):
        return str(content.get("error_code", "")), "error_code" in content
    return clip("; ".join(f"{page.get('title')} ({page.get('url')})" for page in content or ())), False
