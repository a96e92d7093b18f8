"""Token counts: a linear estimate, fitted to recorded Haiku 4.5 and Sonnet 4.5 usage."""

import json
from string import ascii_letters, digits, punctuation
from typing import Any

from loopkit.simulator.wire import Json


def _piece(characters: str, shortest: int, longest: int, weight: float) -> tuple[bytes, bytes, bytes, float]:
    """Counts matches of `[characters]{shortest,longest}` with `bytes.count`, which is faster than a regex."""
    marks = bytes(b" x"[chr(code) in characters] for code in range(256))
    return marks, b"x" * (longest - shortest + 1) + b" ", b"x" * longest, weight


PIECES = (
    _piece(ascii_letters, 1, 8, 1.02),
    _piece(digits, 1, 3, 1.3),
    _piece(punctuation, 1, 3, 1.12),
    _piece("\n", 1, 8, 0.85),
    _piece(" \t", 2, 16, 0.85),
)
REQUEST, MESSAGE, REPLY = 3, 5, 3
TOOL, CALL, ARGUMENT, RESULT = 8, 18, 15, 15
# Tools bring a hidden system prompt, whose size depends on tool_choice.
TOOL_PROMPT = {"auto": 496, "none": 496, "any": 588, "tool": 599}
THINKING_PROMPT = 30
ATTACHMENT = 1_500  # Images and PDFs are not read, so each gets a typical size.
MOST_CACHED_TEXTS, LONGEST_CACHED_TEXT = 8_192, 4_000


class Counts(dict[str, int]):
    """A cache of token counts. Each request repeats the last one's texts, and a hit runs no Python."""

    def __missing__(self, text: str) -> int:
        data = text.encode(errors="replace") + b"\0"
        estimate: float = len(text) - len(text.encode("ascii", "ignore"))  # Any other character is a token.
        for marks, padded_end, piece, weight in PIECES:
            estimate += weight * data.translate(marks).replace(b"x ", padded_end).count(piece)
        count = max(round(estimate), 1) if text else 0
        if len(self) >= MOST_CACHED_TEXTS:
            self.clear()
        if len(text) <= LONGEST_CACHED_TEXT:
            self[text] = count
        return count


text_tokens = Counts().__getitem__


def input_tokens(request: Json) -> int:
    total = REQUEST + hidden_tokens(request) + sum(map(tool_tokens, request.get("tools") or ()))
    for message in request["messages"]:
        content = message["content"]
        total += MESSAGE + (text_tokens(content) if type(content) is str else sum(map(block_tokens, content)))
    return total + content_tokens(request.get("system"))


def hidden_tokens(request: Json) -> int:
    total = TOOL_PROMPT[(request.get("tool_choice") or {}).get("type", "auto")] if request.get("tools") else 0
    return total + THINKING_PROMPT * ((request.get("thinking") or {}).get("type") == "enabled")


def written_tokens(block: Json) -> int:
    """What a block of a reply counts against max_tokens. The model does not write a server's results."""
    return 0 if block["type"].endswith("_tool_result") else block_tokens(block)


def content_tokens(content: Any) -> int:
    if isinstance(content, str):
        return text_tokens(content)
    if isinstance(content, list):
        return sum([block_tokens(block) for block in content if isinstance(block, dict)])
    return 0


def block_tokens(block: Json) -> int:
    match block.get("type"):
        case "text":
            text = block.get("text")
            return text_tokens(text) if type(text) is str else 0
        case "tool_use" | "server_tool_use":
            total = CALL + content_tokens(block.get("name"))
            if isinstance(arguments := block.get("input"), dict):
                for name, value in arguments.items():
                    total += argument_tokens(name, value)
            return total
        case "tool_result":
            return RESULT + content_tokens(block.get("content"))
        case "thinking":
            return content_tokens(block.get("thinking"))
        case "image" | "document":
            source = block.get("source")
            if isinstance(source, dict) and source.get("type") in ("text", "content"):
                return content_tokens(source.get("data", source.get("content")))
            return ATTACHMENT
    return text_tokens(repr(block))


def argument_tokens(name: str, value: Any) -> int:
    return ARGUMENT + text_tokens(f"{name} {value}")


def tool_tokens(tool: Json) -> int:
    shown = [tool.get("name"), tool.get("description", ""), tool.get("input_schema")]
    return TOOL + text_tokens(_as_json(shown))


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
