"""The current turn: the user's latest question, and the calls and results since then."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import clip, content_words
from loopkit.simulator.wire import Json

RECENT_BLOCKS = 12


@dataclass(slots=True)  # Not frozen: the result is filled in when it is read.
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
    full_question: str
    question: str  # Clipped, if it is very long.
    system: str
    calls: list[Call]
    open_calls: dict[str, Call]  # The server's, by id.
    prefill: str

    @property
    def last_round(self) -> list[Call]:
        last = self.calls[-1].round if self.calls else 0
        return [call for call in self.calls if call.round == last]

    @cached_property
    def times_made(self) -> Counter[str]:
        return Counter([call.key for call in self.calls])

    def recent(self) -> list[tuple[str, Json]]:
        return list(islice(self.earlier(), RECENT_BLOCKS))

    def said(self) -> Iterator[tuple[str, str]]:
        """The speaker and text of everything before this turn, newest first. A result's speaker is "tool"."""
        for role, block in self.earlier():
            if block.get("type") == "text":
                yield role, clip(block["text"])
            elif block.get("type") == "tool_result" and not block.get("is_error"):
                yield "tool", clip(text_of(block.get("content")))

    def earlier(self) -> Iterator[tuple[str, Json]]:
        """The role and block of everything before this turn, newest first."""
        messages = self.request["messages"]
        for index in range(self.start - 1, -1, -1):
            for block in reversed(blocks_of(messages[index]["content"])):
                yield messages[index]["role"], block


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
    return Turn(request, start, question, clip(question), system, calls, open_calls, prefill)


def blocks_of(content: Any) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join([str(block.get("text")) for block in blocks_of(content) if block.get("type") == "text"])


def _asks_something(message: Json) -> bool:
    """A note beside tool results, or a bare "go on", leaves the earlier question standing."""
    if message["role"] != "user":
        return False
    content = message["content"]
    if content and isinstance(content, list) and content[0]["type"] == "tool_result":
        text = clip(text_of(content)) if content[-1]["type"] == "text" else ""
        return "?" in text and bool(content_words(text))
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
    return clip("; ".join(f"{page.get('title')} ({page.get('url')})" for page in blocks_of(content))), False
