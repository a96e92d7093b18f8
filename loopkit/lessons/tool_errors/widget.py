from collections.abc import Callable
from functools import cache
from typing import Any

from anthropic import BadRequestError

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    badge,
    choice,
    code,
    columns,
    exchanges,
    explore,
    note,
    simulate,
    stack,
    table,
)
from loopkit.lessons.tool_errors.solution import call_tool
from loopkit.lessons.toolbox import WEATHER_TOOL

Tool = Callable[..., Any]
Wrapper = Callable[[Tool, dict[str, Any]], tuple[Any, bool]]

NULL_CAVEAT = "The simulator accepts `null`. No recording shows that the real API does, so send text."


def raising(kind: type[Exception], *message: str) -> Tool:
    def tool(city: str) -> None:
        raise kind(*message)

    return tool


TOOLS: dict[str, Tool] = {
    "returns text": lambda city: "23C and raining",
    "returns a dict": lambda city: {"celsius": 23, "sky": "raining"},
    "returns None": lambda city: None,
    "raises with a message": raising(ConnectionError, "The service is busy. Try again."),
    "raises without one": raising(TimeoutError),
}


def unwrapped(tool: Tool, arguments: dict[str, Any]) -> tuple[Any, bool]:
    return tool(**arguments), False


def in_dispatch(tool: Tool, arguments: dict[str, Any]) -> tuple[Any, bool]:
    """The notebook's `dispatch`, whose name the learner's own loop may have taken."""
    try:
        return tool(**arguments), False
    except Exception as error:
        return str(error), True


def in_call_tool(tool: Tool, arguments: dict[str, Any]) -> tuple[Any, bool]:
    return call_tool({"get_weather": tool}, "get_weather", arguments)


WRAPPERS: dict[str, Wrapper] = {"no wrapper": unwrapped, "dispatch": in_dispatch, "call_tool": in_call_tool}


@cache
def attempt(tool: str, wrapper: Wrapper) -> tuple[View, View]:
    """The outcome as a badge, and in full."""
    client = simulate()
    request: Any = {"model": DEFAULT_MODEL, "max_tokens": 500, "tools": [WEATHER_TOOL]}
    messages: list[Any] = [{"role": "user", "content": "What is the weather in Oslo?"}]
    reply = client.messages.create(**request, messages=messages)
    call = reply.content[-1]
    try:
        content, is_error = wrapper(TOOLS[tool], call.input)
    except Exception as error:
        return badge("crashes", "bad"), note(f"`{error!r}` is not caught, so no result is sent.", "bad")
    result = {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error}
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
    try:
        reply = client.messages.create(**request, messages=messages)
    except BadRequestError:
        outcome, answer = badge("400", "bad"), note(f"400: {exchanges(client)[-1].error}", "bad")
    else:
        said = " ".join(block.text for block in reply.content if block.type == "text")
        outcome, answer = badge("continues", "good"), note(f"200, `{reply.stop_reason}`: {said}", "good")
        if content is None:
            outcome, answer = badge("sends null", "warn"), stack(answer, note(NULL_CAVEAT, "warn"))
    return outcome, columns({"You send": code(result), "The simulator replies": answer})


def tools_against_wrappers(tool: str, wrapper: Wrapper) -> View:
    rows = [[name, *(attempt(name, each)[0] for each in WRAPPERS.values())] for name in TOOLS]
    grid = table(["The tool", *WRAPPERS], rows, marked=[list(TOOLS).index(tool)])
    return stack(grid, attempt(tool, wrapper)[1])


def investigate() -> None:
    explore(tools_against_wrappers, tool=choice("The tool", list(TOOLS)), wrapper=choice("Wrapper", WRAPPERS))
