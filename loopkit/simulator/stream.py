"""A finished reply, converted to the API's server-sent events."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import to_json

from loopkit.simulator.wire import Json

CHARACTERS_PER_DELTA = 24
ENDING = ("stop_reason", "stop_sequence", "stop_details", "container")
CALLS = ("tool_use", "server_tool_use")


class StreamFailure(NamedTuple):
    kind: str  # "error", "dropped", "ends_early" or "empty"
    in_text: bool
    whole: bool


def as_event_stream(message: Json, failure: StreamFailure | None = None) -> bytes:
    events = () if failure and failure.kind == "empty" else _events(message, failure)
    return b"".join(b"event: %b\ndata: %b\n\n" % (event["type"].encode(), to_json(event)) for event in events)


def _events(message: Json, failure: StreamFailure | None) -> Iterator[Json]:
    usage, content = message["usage"], message["content"]
    opening = {**message, **dict.fromkeys(ENDING), "content": [], "usage": {**usage, "output_tokens": 0}}
    yield {"type": "message_start", "message": opening}
    if failure:
        kinds = ("text",) if failure.in_text else ("text", *CALLS)
        ends = [end for end, block in enumerate(content, 1) if block["type"] in kinds]
        content = content[: max(ends, default=0)]
    for index, block in enumerate(content):
        is_last = index == len(content) - 1
        cut_off = is_last and message["stop_reason"] == "max_tokens" and block["type"] in CALLS
        empty, deltas = _split(block, halved=is_last and bool(failure and not failure.whole), cut_off=cut_off)
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        if index == 0:
            yield {"type": "ping"}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if not (cut_off or (is_last and failure)):
            yield {"type": "content_block_stop", "index": index}
    if not failure:
        yield {"type": "message_delta", "delta": {name: message.get(name) for name in ENDING}, "usage": usage}
        yield {"type": "message_stop"}
    elif failure.kind == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


def _split(block: Json, halved: bool, cut_off: bool) -> tuple[Json, list[Json]]:
    """The fields that are empty when a block starts, and the deltas that fill them."""

    def pieces(kind: str, field: str, text: str) -> list[Json]:
        text = text[: len(text) // 2] if halved else text
        starts = range(0, len(text), CHARACTERS_PER_DELTA)
        return [{"type": kind, field: text[start : start + CHARACTERS_PER_DELTA]} for start in starts]

    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": each} for each in block.get("citations") or ()]
        empty: Json = {"text": "", "citations": []} if cited else {"text": ""}
        return empty, cited + pieces("text_delta", "text", block["text"])
    if block["type"] == "thinking":
        thoughts = pieces("thinking_delta", "thinking", block["thinking"])
        signed = {"type": "signature_delta", "signature": block["signature"]}
        return {"thinking": "", "signature": ""}, [*thoughts, signed]
    if block["type"] in CALLS:
        arguments = to_json(block["input"]).decode() if block["input"] else ""
        if cut_off and arguments:
            arguments = arguments[:-1] + ","  # The JSON stops after its last finished value.
        opening = {"type": "input_json_delta", "partial_json": ""}
        return {"input": {}}, [opening, *pieces("input_json_delta", "partial_json", arguments)]
    return {}, []
