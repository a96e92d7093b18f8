from contextlib import suppress
from typing import Any

from anthropic import Anthropic, BadRequestError
from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Exchange,
    View,
    choice,
    exchanges,
    explore,
    note,
    quiet_end_turn,
    simulate,
    stack,
    toggle,
    transcript,
)
from loopkit.lessons.returning_results.predictions import pairing_error
from loopkit.lessons.toolbox import WEATHER_TOOL, get_weather

QUESTION = {"role": "user", "content": "What is the weather in Oslo?"}
NOTE = {"type": "text", "text": "Keep the answer short."}
KEPT_TYPES = {
    "unchanged": ("text", "tool_use"),
    "call only": ("tool_use",),
    "text only": ("text",),
    "removed": (),
}
REJECTIONS = {
    "stray result": "Rejected: a result has no call in the message before it.",
    "open call": "Rejected: a call has no result at the start of the next message.",
}


def send(client: Anthropic, messages: list[Any]) -> Message:
    return client.messages.create(
        model=DEFAULT_MODEL, max_tokens=300, tools=[WEATHER_TOOL], messages=messages
    )


def edited_history(assistant: str, result: str, place: str) -> list[Any]:
    reply = send(simulate(), [QUESTION])
    call_id = next(block.id for block in reply.content if block.type == "tool_use")
    weather = get_weather("Oslo")
    answer = {
        "right id": {"type": "tool_result", "tool_use_id": call_id, "content": weather},
        "wrong id": {"type": "tool_result", "tool_use_id": "toolu_made_up", "content": weather},
        "plain text": {"type": "text", "text": weather},
    }[result]
    content = {"none": [answer], "before the result": [NOTE, answer], "after the result": [answer, NOTE]}[
        place
    ]
    kept = [block for block in reply.content if block.type in KEPT_TYPES[assistant]]
    middle = [{"role": "assistant", "content": kept}] if kept else []
    return [QUESTION, *middle, {"role": "user", "content": content}]


def verdict(exchange: Exchange, assistant: str, has_trailing_note: bool) -> View:
    if exchange.error:
        return note(REJECTIONS.get(pairing_error(exchange) or "", "Rejected."), "bad")
    if exchange.scenario:
        return note("Staged: a 200 with `end_turn` and no answer. Nothing raises.", "warn")
    if has_trailing_note:
        return note("Accepted, but the note breaks rule two and can cause an empty reply.", "warn")
    if "tool_use" not in KEPT_TYPES[assistant]:
        return note("Accepted, but both rules are broken. The history has no call and no result.", "warn")
    if assistant != "unchanged":
        return note("Accepted, but the model has lost part of its own turn. That breaks rule one.", "warn")
    return note("Both rules are followed.", "good")


def edited_request(assistant: str, result: str, place: str, is_staged: bool) -> View:
    has_trailing_note = place == "after the result" and result != "plain text"
    client = simulate(quiet_end_turn()) if is_staged and has_trailing_note else simulate()
    with suppress(BadRequestError):
        send(client, edited_history(assistant, result, place))
    idle = (
        ["The empty reply is staged only when a note comes after a result."]
        if is_staged and not has_trailing_note
        else []
    )
    return stack(verdict(exchanges(client)[-1], assistant, has_trailing_note), *idle, transcript(client))


def investigate() -> None:
    explore(
        edited_request,
        assistant=choice("Assistant turn", list(KEPT_TYPES)),
        result=choice("Result", ["right id", "wrong id", "plain text"]),
        place=choice("Note", ["none", "before the result", "after the result"]),
        is_staged=toggle("Stage the empty reply"),
    )
