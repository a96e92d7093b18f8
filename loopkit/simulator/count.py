"""Token counts: a linear estimate, fitted to the tokenizer of Haiku 4.5 and Sonnet 4.5."""

import json
from string import ascii_lowercase, ascii_uppercase, digits, punctuation
from typing import Any

from loopkit.simulator.wire import Json


def _runs(characters: str, shortest: int, length: int) -> tuple[bytes, bytes, bytes]:
    """A table that marks these characters, a run's end and a piece. `bytes.count` beats a regex for speed."""
    return bytes(b" x"[chr(code) in characters] for code in range(256)), b"x" * shortest + b" ", b"x" * length


RUNS = (  # The tokens for each run, and for each whole piece in it. Most words are one token, even long ones.
    (*_runs(ascii_lowercase, 1, 9), 1, 0.49),
    (*_runs(ascii_uppercase, 1, 1), 0, 0.24),
    (*_runs(digits, 1, 4), 0.91, 1),
    (*_runs(punctuation, 1, 3), 1.09, 0.72),
    (*_runs("\n", 1, 16), 0.94, 1),
    (*_runs(digits + " \t", 2, 32), 0.92, 1),  # A space is free only between words or signs.
)
REQUEST, MESSAGE, REPLY = 3, 5, 3
TOOL, CALL, ARGUMENT, RESULT = 8, 18, 15, 15
# Tools bring a hidden system prompt, whose size depends on tool_choice.
TOOL_PROMPT = {"auto": 496, "none": 496, "any": 588, "tool": 599}
TOOL_PROMPT_OPENING = 182  # It comes before the tools. The rest comes after `system`.
THINKING_PROMPT, TOOL_SEARCH, TOOL_REFERENCE = 30, 160, 80  # A reference loads a tool of typical size.
ATTACHMENT = 1_500  # Images and PDFs are not read, so each gets a typical size.
MOST_CACHED_TEXTS, LONGEST_CACHED_TEXT = 8_192, 4_000


class Counts(dict[str, int]):
    """A cache of token counts. Each request repeats the last one's texts, and a hit runs no Python."""

    def __missing__(self, text: str) -> int:
        data = text.encode(errors="replace") + b"\0"
        estimate: float = len(text) - len(text.encode("ascii", "ignore"))  # Any other character is a token.
        for marks, end, piece, per_run, per_piece in RUNS:
            if not (marked := data.translate(marks)).isspace():
                estimate += per_run * marked.count(end) + per_piece * marked.count(piece)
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
