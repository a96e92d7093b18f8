from collections.abc import Callable
from typing import Any

from loopkit.kit import (
    DEFAULT_MODEL,
    Block,
    View,
    badge,
    call,
    explore,
    inline,
    say,
    search,
    simulate,
    stack,
    table,
    thinking,
    toggle,
    transcript,
)

BLOCKS: dict[str, Block] = {
    "thinking": thinking("The crossing depends on the timetable and on the wind."),
    "text": "Let me check. ",
    "web search": search("Oslo ferry timetable"),
    "second text": "The ferry leaves at 14:00.",
    "call": call("get_weather", city="Oslo"),
}

READERS: dict[str, Callable[[Any], str]] = {
    "The first block: `content[0].text`": lambda content: content[0].text,
    "The first text block: `next(...)`": lambda content: next(b.text for b in content if b.type == "text"),
    'Every text block: `"".join(...)`': lambda content: "".join(b.text for b in content if b.type == "text"),
}


def outcome(read: Callable[[Any], str], content: Any, written: str) -> tuple[View, str]:
    try:
        text = read(content)
    except (AttributeError, IndexError, StopIteration) as error:
        return badge("raises", "bad"), type(error).__name__
    return badge("right", "good") if text == written else badge("loses text", "warn"), repr(text)


def three_readers(**ticked: bool) -> View:
    blocks = [block for name, block in BLOCKS.items() if ticked[name]]
    reply = simulate(say(*blocks)).messages.create(
        model=DEFAULT_MODEL, max_tokens=500, messages=[{"role": "user", "content": "Can I sail today?"}]
    )
    written = "".join(block for block in blocks if isinstance(block, str))
    rows = [(inline(name), *outcome(read, reply.content, written)) for name, read in READERS.items()]
    return stack(
        table(["Reader", "Result", "It returns"], rows), "The staged reply:", transcript([reply.to_param()])
    )


def investigate() -> None:
    explore(three_readers, **{name: toggle(name, name in ("thinking", "text")) for name in BLOCKS})
