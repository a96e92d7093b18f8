"""Token counts: a linear estimate, fitted to the tokenizer of Haiku 4.5 and Sonnet 4.5."""

import json
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits, punctuation, whitespace
from typing import Any

from loopkit.simulator.wire import Json

# Tokens for each pattern, in which "x" is one of the characters and a space is any other.
WEIGHTS: dict[str, dict[bytes, float]] = {
    ascii_lowercase: {b"x ": 1},  # Most words are one token, even long ones.
    ascii_lowercase + whitespace: {b"x ": 0.46},  # Running text stops at a sign, a capital or a digit.
    ascii_uppercase: {b"xx ": 1.01},
    punctuation: {b"x ": 0.56, b"xx": 0.16},
    ascii_letters + punctuation: {b"x" * 16: 0.7},  # A path or a long name holds rare words.
    digits: {b"x ": 0.89, b"x" * 6: 1.48},
    digits + whitespace: {b"xx ": 1.22, b"x" * 32: 1},  # A space is free only between words or signs.
    "\n": {b"x ": 0.85},
}
PATTERNS = [  # `bytes.translate` and `bytes.count` are several times faster than a regex.
    (bytes(b" x"[chr(code) in characters] for code in range(256)), [*weights.items()])
    for characters, weights in WEIGHTS.items()
]
EXTRA_BYTE = 0.5  # UTF-8 has one for "é" or "я", two for "日" and three for an emoji.
REQUEST_START, REQUEST_END, MESSAGE, REPLY = 1, 3, 3, 3
TOOL, CALL, ARGUMENT, RESULT = 15, 25, 14, 15
# Tools bring a hidden system prompt, whose size depends on tool_choice.
TOOL_PROMPT = {"auto": 496, "none": 496, "any": 588, "tool": 599}
TOOL_PROMPT_OPENING = 182  # It comes before the tools. The rest comes after `system`.
THINKING_PROMPT, TOOL_SEARCH, TOOL_REFERENCE = 30, 160, 80  # A reference loads a tool of typical size.
ATTACHMENT = 1_500  # Images and PDFs are not read, so each gets a typical size.
MOST_CACHED_TEXTS, LONGEST_CACHED_TEXT = 8_192, 4_000


class Counts(dict[str, int]):
    """A cache of token counts. Each request repeats the last one's texts, and a hit runs no Python."""

    def __missing__(self, text: str) -> int:
        data = f"{text}\0".encode(errors="replace")
        estimate = EXTRA_BYTE * (len(data) - len(text) - 1)
        for marks, weights in PATTERNS:
            if not (marked := data.translate(marks)).isspace():
                for pattern, weight in weights:
                    estimate += weight * marked.count(pattern)
        count = max(round(estimate), 1) if text else 0
        if len(self) >= MOST_CACHED_TEXTS:
            self.clear()
        if len(text) <= LONGEST_CACHED_TEXT:
            self[text] = count
        return count


text_tokens = Counts().__getitem__


def input_tokens(request: Json) -> int:
    total = REQUEST_START + hidden_tokens(request) + sum(map(tool_tokens, request.get("tools") or ()))
    for message in request["messages"]:
        content = message["content"]
        total += MESSAGE + (text_tokens(content) if type(content) is str else sum(map(block_tokens, content)))
    return total + content_tokens(request.get("system")) + REQUEST_END


def hidden_tokens(request: Json) -> int:
    total = TOOL_PROMPT[(request.get("tool_choice") or {}).get("type", "auto")] if request.get("tools") else 0
    return total + THINKING_PROMPT * ((request.get("thinking") or {}).get("type") == "enabled")


def written_tokens(block: Json) -> int:
    """What a block of a reply counts against max_tokens. The model does not write a server's results."""
    return 0 if block["type"].endswith("_tool_result") else block_tokens(block)


def content_tokens(content: Any) -> int:
    if isinstance(content, str):
        return text_tokens(content)
    blocks = content if isinstance(content, list) else ()
    return sum([block_tokens(block) for block in blocks if isinstance(block, dict)])


def block_tokens(block: Json) -> int:
    match block.get("type"):
        case "text" | "thinking" as kind:
            text = block.get(kind)
            return text_tokens(text) if type(text) is str else 0
        case "tool_use" | "server_tool_use":
            given = block["input"] if isinstance(block.get("input"), dict) else {}
            return CALL + content_tokens(block.get("name")) + sum(map(argument_tokens, given, given.values()))
        case "tool_result":
            return RESULT + content_tokens(block.get("content"))
        case "tool_reference":
            return TOOL_REFERENCE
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
    overhead = TOOL + TOOL_SEARCH * str(tool.get("type")).startswith("tool_search")
    return 0 if tool.get("defer_loading") else overhead + text_tokens(_as_json(shown))


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
