from dataclasses import replace
from itertools import permutations
from typing import Any

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    bars,
    choice,
    exchanges,
    explore,
    note,
    say,
    simulate,
    slider,
    stack,
)
from loopkit.lessons.caching.handbook import HANDBOOK
from loopkit.lessons.toolbox import ORDER_TOOLS

COUNTS = ["cache_read_input_tokens", "cache_creation_input_tokens", "input_tokens"]
SERIES = ["read (price × 0.1)", "written (price × 1.25)", "not cached (full price)"]
CASES = {
    "only adds messages": "appends",
    "has the time in system": "time in system",
    "has the time in each question": "time in question",
    "reorders its tools": "reorders",
    "has half the handbook": "short",
    "waits six minutes between requests": "waits",
}


def chat_with_cache(case: str, requests: int) -> View:
    client = simulate(then=replace(say("Noted."), seconds_later=360 if case == "waits" else 0))
    messages: list[Any] = []
    for number in range(requests):
        now = f" The time is 09:0{number}."
        system = HANDBOOK[: len(HANDBOOK) // 2] if case == "short" else HANDBOOK
        messages.append({"role": "user", "content": "I sent a parcel." + now * (case == "time in question")})
        reply = client.messages.create(
            model=DEFAULT_MODEL,
            max_tokens=100,
            system=system + now * (case == "time in system"),
            tools=list(permutations(ORDER_TOOLS))[number if case == "reorders" else 0],
            messages=messages,
            cache_control={"type": "ephemeral"},
        )
        messages.append({"role": "assistant", "content": reply.content})

    rows = {
        f"Request {number}": [exchange.usage[count] for count in COUNTS]
        for number, exchange in enumerate(exchanges(client), start=1)
    }
    read, written, plain = map(sum, zip(*rows.values(), strict=True))
    share = (0.1 * read + 1.25 * written + plain) / (read + written + plain)
    verdict = f"The input costs {share:.0%} of what it costs with no caching."
    return stack(note(verdict, "good" if share < 1 else "bad"), bars(rows, SERIES, "tokens", scale=6000))


def investigate() -> None:
    explore(chat_with_cache, case=choice("The chat", CASES), requests=slider("Requests", 1, 6, 4))
