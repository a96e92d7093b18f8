"""A finished reply, converted to the API's server-sent events."""

from collections.abc import Iterator

from pydantic_core import to_json

from loopkit.simulator.wire import Json

CHARACTERS_PER_DELTA = 24
ENDING = ("stop_reason", "stop_sequence", "stop_details", "container")
CALLS = ("tool_use", "server_tool_use")


def as_event_stream(message: Json) -> bytes:
    return b"".join(
        b"event: %b\ndata: %b\n\n" % (event["type"].encode(), to_json(event)) for event in _events(message)
    )


def _events(message: Json) -> Iterator[Json]:
    usage, content = message["usage"], message["content"]
    opening = {**message, **dict.fromkeys(ENDING), "content": [], "usage": {**usage, "output_tokens": 0}}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(content):
        empty, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        if index == 0:
            yield {"type": "ping"}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        cut_off = message["stop_reason"] == "max_tokens" and block is content[-1] and block["type"] in CALLS
        if not cut_off:  # The JSON of a call that ran out of room just stops.
            yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {name: message.get(name) for name in ENDING}, "usage": usage}
    yield {"type": "message_stop"}


def _split(block: Json) -> tuple[Json, list[Json]]:
    """The fields that are empty when a block starts, and the deltas that fill them."""
    if block["type"] == "text":
        cited = [
            {"type": "citations_delta", "citation": citation} for citation in block.get("citations") or ()
        ]
        empty: Json = {"text": "", "citations": []} if cited else {"text": ""}
        return empty, cited + _deltas("text_delta", "text", block["text"])
    if block["type"] == "thinking":
        signed = {"type": "signature_delta", "signature": block["signature"]}
        return {"thinking": "", "signature": ""}, [
            *_deltas("thinking_delta", "thinking", block["thinking"]),
            signed,
        ]
    if block["type"] in CALLS:
        arguments = to_json(block["input"]).decode() if block["input"] else ""
        opening = {"type": "input_json_delta", "partial_json": ""}
        return {"input": {}}, [opening, *_deltas("input_json_delta", "partial_json", arguments)]
    return {}, []


def _deltas(kind: str, field: str, text: str) -> list[Json]:
    starts = range(0, len(text), CHARACTERS_PER_DELTA)
    return [{"type": kind, field: text[start : start + CHARACTERS_PER_DELTA]} for start in starts]
