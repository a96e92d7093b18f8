"""The latest question and its calls. The model has no state: it plans anew and ticks off what is done."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from loopkit.simulator.blocks import as_blocks, text_of
from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.tools import Tool, read_tools
from loopkit.simulator.decide.words import clip
from loopkit.simulator.wire import Json

TIMESTAMP = re.compile(r"(?i)^[\[(](?:time:? )?[-\d/T ]{1,14}:\d\d[-+\d:.Z]*(?: [ap]m| UTC)?[\])]:?\s*")
OFFERS = r"(?i:did you mean|(?:correct|closest|nearest) \w+ is|again with|\btry|\buse):? (?!Again)"
CORRECTION = re.compile(OFFERS + r"""["']?((?<=["'])[^"']{1,100}|[A-Z][\w-]*(?: [A-Z]\w*)*(?!\w| or|,))""")
RETRY_MAY_HELP = re.compile(r"(?i)\b(?:re-?try|try(?:ing)? (?:it |once )?again|temporar|transient)")
RETRY_IS_USELESS = re.compile(r"(?i)(?:not|n't|never|no point(?: in)?) (?:help|re-?try|try|temp)|again with")
READS_AS_A_FAILURE = re.compile(r"(?i).{0,30}\b(?:error|fail|incorrect|invalid)")


@dataclass
class Declined(Exception):
    reason: str = ""
    tool: Tool | None = None  # The one that was probably meant.


class Call:
    def __init__(self, name: str, arguments: Json, on_server: bool) -> None:
        self.name, self.input, self.on_server = name, arguments, on_server
        self.key = f"{name} {sorted(arguments.items())}".lower()  # Equal for calls that ask the same thing.
        self.result, self.failed = "", False


class Turn:
    def __init__(self, request: Json) -> None:
        self.messages = messages = request["messages"]
        self.start = last = next((at for at in range(len(messages) - 1, 0, -1) if _asks(messages[at])), 0)
        while self.start > 0 and _asks(messages[self.start - 1]):
            self.start -= 1
        texts = (TIMESTAMP.sub("", text_of(m["content"])) for m in messages[self.start : last + 1])
        self.question = "\n".join(texts).strip()
        self.system = clip(text_of(request.get("system")))
        self.tools = read_tools(json.dumps(request.get("tools") or ()))
        self.calls, self.open_calls = _calls_in(messages[last + 1 :])
        self.due, self.done = list[Call](), list[Call]()

    def said(self) -> Iterator[tuple[str, str]]:
        """The speaker and text of everything before this turn, newest first. A result's speaker is "tool"."""
        for message in reversed(self.messages[: self.start]):
            for block in reversed(as_blocks(message["content"])):
                if block.get("type") == "text":
                    yield message["role"], clip(block["text"])
                elif block.get("type") == "tool_result" and not block.get("is_error"):
                    yield "tool", clip(text_of(block.get("content")))

    def make(self, tool: Tool, inputs: list[Json]) -> list[Call]:
        """The finished calls; none while any is due. Equal calls are one if they only read."""
        results = [self._tick_off(tool, Call(tool.name, each, tool.on_server)) for each in inputs]
        return [] if None in results else list(filter(None, results))

    def _tick_off(self, tool: Tool, call: Call, is_a_retry: bool = False) -> Call | None:
        free = [each for each in self.calls if each.name == call.name and each not in self.done]
        shared = [] if tool.has_side_effects or is_a_retry else self.done[::-1]
        given = call.input.items()  # A history may hold the call cut off, or with more arguments.
        similar = [each for each in free if given <= each.input.items() or each.input.items() <= given]
        if not (made := next(iter([c for c in shared + free if c.key == call.key] or similar), None)):
            self.due += [call] * (tool.has_side_effects or all(call.key != each.key for each in self.due))
            return None
        again = None if is_a_retry or made in self.done else _retry(made, tool)
        self.done.append(made)
        return self._tick_off(tool, again, is_a_retry=True) if again else made


def _retry(call: Call, tool: Tool) -> Call | None:
    """A failed call is made once more if its error says that this may help, or offers a corrected value."""
    if call.on_server or not (call.failed or READS_AS_A_FAILURE.match(call.result)):
        return None
    if (offer := CORRECTION.search(call.result)) and len(call.input) == 1 and not tool.has_side_effects:
        return Call(call.name, dict.fromkeys(call.input, offer[1]), on_server=False)
    may_help = RETRY_MAY_HELP.search(call.result) and not (offer or RETRY_IS_USELESS.search(call.result))
    return call if may_help else None


def _asks(message: Json) -> bool:
    """A note beside tool results, or a bare "go on", leaves the earlier question standing."""
    content = message["content"]
    if content and isinstance(content, list) and content[0]["type"] == "tool_result":
        return content[-1]["type"] == "text" and "?" in text_of(content)
    text = clip(text_of(content)).lower().strip(" .!").removeprefix("please ")
    return message["role"] == "user" and text not in lexicon.NUDGES


def _calls_in(messages: list[Json]) -> tuple[list[Call], dict[str, Call]]:
    """The calls with their results, and the server's open calls by id. A draft's blocks have no ids yet."""
    calls, waiting = list[Call](), dict[str | None, Call]()
    for block in (block for message in messages for block in as_blocks(message["content"])):
        kind, content = block["type"], block.get("content")
        if kind in ("tool_use", "server_tool_use"):
            arguments = block["input"] if isinstance(block.get("input"), dict) else {}
            calls.append(Call(block["name"], arguments, kind != "tool_use"))
            waiting[block.get("id")] = calls[-1]
        elif kind.endswith("tool_result") and (call := waiting.pop(block.get("tool_use_id"), None)):
            if kind == "tool_result":
                call.result, call.failed = clip(text_of(content)), bool(block.get("is_error"))
            elif isinstance(content, dict):
                call.result, call.failed = str(content.get("error_code", "")), "error_code" in content
            else:
                call.result = clip("; ".join(f"{p.get('title')} ({p.get('url')})" for p in content or ()))
    return calls, {key: call for key, call in waiting.items() if key and call.on_server}
