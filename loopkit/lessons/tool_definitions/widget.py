import json
from typing import Any

from anthropic import Anthropic, APIStatusError
from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    bars,
    code,
    details,
    exchanges,
    explore,
    note,
    simulate,
    slider,
    stack,
    text,
    toggle,
)
from loopkit.lessons.toolbox import WEATHER_TOOL, get_weather

QUESTION = "What is the weather in Oslo?"
MOST_TOOLS = 20
# One line for each field, so that the box and the chart fit on a small screen together.
DEFINITION = "{" + ",\n ".join(f'"{key}": {json.dumps(value)}' for key, value in WEATHER_TOOL.items()) + "\n}"


def ask(client: Anthropic, tools: list[Any]) -> Message:
    return client.messages.create(
        model=DEFAULT_MODEL, max_tokens=2000, tools=tools, messages=[{"role": "user", "content": QUESTION}]
    )


def with_copies(tool: dict[str, Any], count: int) -> list[Any]:
    return [tool, *(tool | {"name": f"spare_{number}"} for number in range(1, count))][:count]


def what_ran(reply: Message, dispatch: bool) -> View:
    calls = [block for block in reply.content if block.type == "tool_use"]
    fitting = [call for call in calls if call.name == "get_weather" and call.input.keys() == {"city"}]
    results = [get_weather(str(call.input["city"])) for call in fitting if dispatch]
    asked = ", ".join(f"`{call.name} {json.dumps(call.input)}`" for call in calls) or "no tool"
    misfit = " Your code has no function with that name and those arguments." if calls and not fitting else ""
    return note(
        f"Accepted. Asked “{QUESTION}”, the simulated model calls {asked}.{misfit}\n\n"
        f"Runs of the Python function: {len(results)}. {' '.join(results)}",
        "good" if fitting else "warn",
    )


def definition_in_use(typed: str, count: int, dispatch: bool) -> View:
    client = simulate()
    try:
        tool = json.loads(typed)
        if not isinstance(tool, dict):
            return note("A definition is one JSON object, in braces.", "warn")
        replies = {size: ask(client, with_copies(tool, size)) for size in sorted({0, 1, count})}
    except (ValueError, RecursionError) as error:
        return note(f"That is not JSON that can be sent: {error}", "warn")
    except APIStatusError as error:
        return note(f"Rejected with a {error.status_code}: {exchanges(client)[-1].error}", "bad")
    tokens = {size: reply.usage.input_tokens for size, reply in replies.items()}
    first_tool = tokens[1] - tokens[0]
    rows = {
        f"{size} tool{'s' * (size != 1)}": (tokens[0], first_tool if size else 0, max(total - tokens[1], 0))
        for size, total in tokens.items()
    }
    return stack(
        what_ran(replies[1], dispatch),
        bars(rows, ["the question", "the first tool", "more tools of the same size"], "tokens", scale=2000),
        details("The request that was sent", code(exchanges(client)[-1].request)),
    )


def investigate() -> None:
    explore(
        definition_in_use,
        typed=text("Definition", DEFINITION),
        count=slider("Tools", 1, MOST_TOOLS, 3),
        dispatch=toggle("My code runs the call"),
    )
