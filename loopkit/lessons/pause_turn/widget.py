from collections.abc import Iterator
from typing import Any

from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Span,
    View,
    explore,
    note,
    simulate,
    slider,
    stack,
    table,
    timeline,
    toggle,
)
from loopkit.lessons.toolbox import HANDLERS, WEATHER_TOOL, WEB_SEARCH

TOOLS: list[Any] = [WEB_SEARCH, WEATHER_TOOL]
MOST_SEARCHES, MOST_REQUESTS = 35, 6
STEPS = ["you send a request", "the server searches", "you run a handler"]
REQUEST, SEARCH, HANDLER = range(3)


def replies_to(question: str) -> Iterator[Message]:
    client = simulate()
    messages: list[Any] = [{"role": "user", "content": question}]
    for _ in range(MOST_REQUESTS):
        reply = client.messages.create(model=DEFAULT_MODEL, max_tokens=4000, tools=TOOLS, messages=messages)
        yield reply
        messages.append({"role": "assistant", "content": reply.to_dict()["content"]})
        if reply.stop_reason == "tool_use":
            results = [
                {"type": "tool_result", "tool_use_id": call.id, "content": HANDLERS[call.name](**call.input)}
                for call in reply.content
                if call.type == "tool_use"
            ]
            messages.append({"role": "user", "content": results})
        elif reply.stop_reason != "pause_turn":
            return


def who_works(searches: int, weather: bool) -> View:
    topics = ", ".join(f"topic {number}" for number in range(1, searches + 1))
    question = f"Search the web for each of these: {topics}." + " Then get the weather in Oslo." * weather
    spans, rows = [], []
    clock = 0
    for number, reply in enumerate(replies_to(question), start=1):
        kinds = [block.type for block in reply.content]
        searched, called = kinds.count("web_search_tool_result"), kinds.count("tool_use")
        rows.append((number, searched, reply.stop_reason, called))
        for step, length, label in [
            (REQUEST, 1, number),
            (SEARCH, searched, searched),
            (HANDLER, called, ""),
        ]:
            if length:
                spans.append(Span(clock, length, str(label), step))
                clock += length
    lanes = {
        "Your code": [span for span in spans if span.series != SEARCH],
        "The server": [span for span in spans if span.series == SEARCH],
    }
    pauses = sum(reason == "pause_turn" for _, _, reason, _ in rows)
    return stack(
        note(f"Pauses: {pauses}. Handlers of yours that ran: {sum(row[-1] for row in rows)}. (Simulated.)"),
        timeline(lanes, STEPS, "steps", scale=MOST_SEARCHES + MOST_REQUESTS),
        table(["Request", "Searches finished", "Stop reason", "Calls for you"], rows),
    )


def investigate() -> None:
    explore(
        who_works,
        searches=slider("Searches", 2, MOST_SEARCHES, 14),
        weather=toggle("Ask for the weather too"),
    )
