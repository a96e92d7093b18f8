"""A valid request in, the body of a 200 out: decide, shape, then count."""

import base64
import hashlib
from dataclasses import replace

from loopkit.simulator import count, shape
from loopkit.simulator.decide import decide
from loopkit.simulator.models import Model, find_model
from loopkit.simulator.shape import Draft
from loopkit.simulator.validation.merged_request import merge
from loopkit.simulator.validation.signatures import drops_misbound, misbound, sign
from loopkit.simulator.wire import Json, too_long

THOUGHT = "Simulated thinking: read the request, then choose between answering and using a tool."


def reply(request: Json) -> Json:
    return finish(Draft(decide(request)), request)


def finish(draft: Draft, request: Json, context_window: int | None = None) -> Json:
    """Turn a draft, whether decided or staged, into the message in the response."""
    model = find_model(request["model"]) or Model(request["model"])
    window = model.context_window if context_window is None else context_window
    size = count.input_tokens(request)
    if size > window:
        raise too_long(size, window)

    draft = replace(draft, blocks=_with_thinking(draft.blocks, request, model), room=window - size)
    for step in shape.STEPS:
        draft = step(draft, request)

    seed = _seed(request)
    content = _with_ids(draft.blocks, seed)
    was_cut = draft.cut_at is not None or draft.stop_sequence
    while was_cut and content and content[-1]["type"] == "thinking":
        content.pop()  # The API rejects a turn that ends with a thinking block.
    message: Json = {
        "model": model.id,
        "id": _identifier("msg", seed),
        "type": "message",
        "role": "assistant",
        "content": content,
        "container": None,
        "stop_reason": draft.stop_reason or _natural_ending(content),
        "stop_sequence": draft.stop_sequence,
        "stop_details": draft.stop_details,
        "usage": _usage(size, shape.output_tokens(draft), content),
        "diagnostics": None,
    }
    thoughts = [block for block in content if block["type"] == "thinking"]
    display = request.get("thinking", {}).get("display")
    if display == "omitted" or (model.hides_thinking and not display):
        for block in thoughts:
            block["thinking"] = ""  # It is still billed.
    if model.hides_thinking:
        tokens = sum(count.block_tokens(block) for block in draft.blocks if block["type"] == "thinking")
        message["usage"]["output_tokens_details"] = {"thinking_tokens": min(tokens, request["max_tokens"])}
    if thoughts and model.binds_thinking:
        sign(content, request)
    if drops_misbound(request):
        merged, dropped = merge(request), {"type": "thinking_dropped", "reason": "prefix_binding_mismatch"}
        message["input_transformations"] = [dropped | {"path": merged.where(*at)} for at in misbound(merged)]
    return message


def _with_thinking(blocks: list[Json], request: Json, model: Model) -> list[Json]:
    if not model.thinks(request) or not blocks or blocks[0]["type"].endswith(("thinking", "_tool_result")):
        return blocks
    return [{"type": "thinking", "thinking": THOUGHT}, *blocks]


def _seed(request: Json) -> bytes:
    """The last two messages hold the previous reply's ids, so each turn's seed builds on the one before."""
    messages = request["messages"]
    return hashlib.blake2b(ascii((len(messages), messages[-2:])).encode()).digest()


def _identifier(prefix: str, seed: bytes, index: int = 0) -> str:
    digest = hashlib.blake2b(b"%s%d%s" % (prefix.encode(), index, seed), digest_size=18).digest()
    return f"{prefix}_01{base64.b64encode(digest, b'xz').decode()[:22]}"


def _with_ids(blocks: list[Json], seed: bytes) -> list[Json]:
    """Add ids and signatures, and drop blank text, which the API rejects in a history."""
    content: list[Json] = []
    for index, block in enumerate(blocks):
        kind = block["type"]
        if kind == "tool_use":
            block = {"type": kind, "id": _identifier("toolu", seed, index), **block}
            block["caller"] = {"type": "direct"}
        elif kind == "server_tool_use":
            block = {"type": kind, "id": _identifier("srvtoolu", seed, index), **block}
        elif kind.endswith("_tool_result") and "tool_use_id" not in block:
            block = {"type": kind, "tool_use_id": content[-1]["id"], **block}
        elif kind == "thinking":
            block = block | {"signature": _identifier("simulated", seed, index)}
        elif kind == "text" and not block["text"].strip():
            continue
        content.append(block)
    return content


def _natural_ending(content: list[Json]) -> str:
    if any(block["type"] == "tool_use" for block in content):
        return "tool_use"
    return "pause_turn" if content and content[-1]["type"] == "server_tool_use" else "end_turn"


def _usage(input_tokens: int, output_tokens: int, content: list[Json]) -> Json:
    usage: Json = {
        "input_tokens": input_tokens,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": 0,
        "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 0},
        "output_tokens": output_tokens,
        "service_tier": "standard",
        "inference_geo": "not_available",
        "speed": "standard",
    }
    if results := [block["content"] for block in content if block["type"] == "web_search_tool_result"]:
        succeeded = sum(isinstance(result, list) for result in results)
        usage["server_tool_use"] = {"web_search_requests": succeeded, "web_fetch_requests": 0}
    return usage
