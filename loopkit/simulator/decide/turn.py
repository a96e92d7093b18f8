"""The current turn: the user's latest question, and the calls and results since then."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import clip, content_words
from loopkit.simulator.wire import Json

RECENT_BLOCKS = 12


@dataclass(frozen=True)
class Call:
    name: str
    input: Json
    on_server: bool = False
    result: str = ""
    failed: bool = False
    round: int = 0

    @cached_property
    def key(self) -> str:
        """The same for two calls that ask the same thing."""
        return f"{self.name} {sorted(self.input.items())}".lower()


@dataclass(frozen=True)
class Turn:
    request: Json
    start: int  # The index of the turn's first message.
    full_question: str
    question: str  # Clipped, if it is very long.
    system: str
    calls: list[Call]
    open_searches: list[tuple[str, str]]  # Id and query.
    prefill: str

    @property
    def last_round(self) -> list[Call]:
        return [call for call in self.calls if call.round == self.calls[-1].round]

    @cached_property
    def times_made(self) -> Counter[str]:
        return Counter([call.key for call in self.calls])

    def recent(self) -> list[tuple[str, Json]]:
        return list(islice(self.earlier(), RECENT_BLOCKS))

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
    calls, open_searches = _calls_in(messages[last + 1 :])
    prefill = text_of(messages[-1]["content"]) if messages[-1]["role"] == "assistant" else ""
    system = clip(text_of(request.get("system")))
    return Turn(request, start, question, clip(question), system, calls, open_searches, prefill)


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
    text = clip(text_of(message["content"]))
    if any(block.get("type") == "tool_result" for block in blocks_of(message["content"])):
        return "?" in text and bool(content_words(text))
    return text.lower().strip(" .!").removeprefix("please ") not in lexicon.NUDGES


def _calls_in(messages: list[Json]) -> tuple[list[Call], list[tuple[str, str]]]:
    calls: list[Call] = []
    waiting: dict[str, tuple[int, Json]] = {}
    for index, message in enumerate(messages):
        for block in blocks_of(message["content"]):
            kind = str(block.get("type"))
            if kind == "tool_use" or (kind == "server_tool_use" and block.get("name") == "web_search"):
                arguments = block["input"] if isinstance(block.get("input"), dict) else {}
                waiting[str(block.get("id", "new"))] = len(calls), block
                calls.append(Call(block["name"], arguments, kind != "tool_use", round=index))
            elif kind.endswith("tool_result") and (
                pair := waiting.pop(str(block.get("tool_use_id", "new")), None)
            ):
                call = calls[pair[0]]
                calls[pair[0]] = Call(call.name, call.input, call.on_server, *_outcome(block), call.round)
    still_open = [(key, calls[index]) for key, (index, _) in waiting.items() if calls[index].on_server]
    return calls, [(key, str(call.input.get("query", ""))) for key, call in still_open]


def _outcome(block: Json) -> tuple[str, bool]:
    content = block.get("content")
    if block["type"] == "tool_result":
        return clip(text_of(content)), bool(block.get("is_error"))
    if isinstance(content, dict):
        return str(content.get("error_code")), True
    return clip("; ".join(f"{page.get('title')} ({page.get('url')})" for page in blocks_of(content))), False
