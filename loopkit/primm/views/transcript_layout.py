"""Converts a list of messages to rows, one for each block, with every call joined to its result."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

CALLS = ("tool_use", "server_tool_use")
LINK_LANES = 4


@dataclass
class Row:
    path: str  # such as messages.2.content.0, or "" for a gap
    role: str  # on a message's first row only
    kind: str
    text: str
    id: str = ""
    warning: str = ""
    is_at_fault: bool = False


@dataclass(frozen=True)
class CallResultLink:
    call_row: int
    result_row: int
    lane: int


@dataclass(frozen=True)
class History:
    rows: list[Row]
    links: list[CallResultLink]


def lay_out(messages: Sequence[Any], shown: Collection[int], fault: str = "", marked: bool = True) -> History:
    """Rows for the messages at the `shown` indexes. Pairs are sought in all of them."""
    every = [list(_rows(index, message)) for index, message in enumerate(messages)]
    pairs = _pair([row for rows in every for row in rows])
    rows: list[Row] = []
    for previous, index in pairwise([min(shown, default=0), *sorted(shown)]):
        if index > previous + 1:
            rows.append(Row("", "", "", f"{index - previous - 1:,} messages not shown"))
        rows += every[index]
    for row in rows:
        row.is_at_fault = bool(row.path) and (_is_within(fault, row.path) or _is_within(row.path, fault))
        row.warning = row.warning if marked else ""
    place = {row.path: number for number, row in enumerate(rows)}
    joined = [(place[call], place[result]) for call, result in pairs if call in place and result in place]
    return History(rows, [CallResultLink(*pair, number % LINK_LANES) for number, pair in enumerate(joined)])


def reply_rows(content: Sequence[Any]) -> list[Row]:
    return list(_rows(0, {"role": "assistant", "content": content}))


def _is_within(path: str, outer: str) -> bool:
    return outer.startswith("messages.") and f"{path}.".startswith(f"{outer}.")


def _pair(rows: list[Row]) -> list[tuple[str, str]]:
    waiting: dict[str, Row] = {}
    pairs, answered = [], set()
    for row in rows:
        if row.kind in CALLS:
            waiting[row.id] = row
        elif row.kind.endswith("tool_result"):
            if call := waiting.pop(row.id, None):
                pairs.append((call.path, row.path))
                answered.add(row.id)
            else:
                row.warning = "repeated result" if row.id in answered else "no call"
    for call in waiting.values():
        call.warning = "no result" if call.kind == "tool_use" else "still open"
    return pairs


def _rows(index: int, message: Any) -> Iterator[Row]:
    path = f"messages.{index}"
    if not isinstance(message, dict):
        yield Row(path, f"{index} ?", "not a message", _as_text(message))
        return
    role, content = f"{index} {message.get('role')}", message.get("content")
    if extra := sorted(message.keys() - {"role", "content"}):
        yield Row(path, role, "extra fields", ", ".join(extra))
        role = ""
    if not isinstance(content, list) or not content:
        kind = "text" if isinstance(content, str) else "content"
        yield Row(f"{path}.content", role, kind, _as_text(content))
        return
    for number, block in enumerate(content):
        fields = block if isinstance(block, dict) else {}
        kind = str(fields.get("type", "not a block"))
        block_id = str(fields.get("id") or fields.get("tool_use_id") or "")
        yield Row(f"{path}.content.{number}", "" if number else role, kind, _summary(block), block_id)


def _summary(block: Any) -> str:
    match block:
        case {"type": "text", "text": text}:
            return _as_text(text)
        case {"type": "thinking", "thinking": text}:
            return _as_text(text) + ("" if block.get("signature") else " (no signature)")
        case {"type": "tool_use" | "server_tool_use", "name": name, "input": arguments}:
            return f"{name} {json.dumps(arguments, ensure_ascii=False)}"
        case {"type": "tool_result"}:
            return ("is_error: " if block.get("is_error") else "") + _as_text(block.get("content", ""))
        case {"type": "web_search_tool_result", "content": [*found]}:
            return "; ".join(str(page.get("title")) for page in found if isinstance(page, dict))
    return _as_text(block)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
