"""What the request's controls and limits do to a reply that the model has drafted."""

from dataclasses import dataclass, replace
from itertools import dropwhile

from loopkit.simulator import count
from loopkit.simulator.decide import decide, forced_calls
from loopkit.simulator.wire import Json

PROSE = ("text", "thinking")


@dataclass(frozen=True)
class Draft:
    blocks: list[Json]
    stop_reason: str | None = None  # None leaves it to the content.
    stop_details: Json | None = None
    stop_sequence: str | None = None
    room: int = 0  # What the input leaves of the context window.
    cut_at: int | None = None  # The limit that cut the reply, in tokens.

    @property
    def has_staged_ending(self) -> bool:
        """Such as a refusal. It overrides tool_choice."""
        return self.stop_reason not in (None, "end_turn", "tool_use")


def apply_tool_choice(draft: Draft, request: Json) -> Draft:
    choice = request.get("tool_choice")
    if not choice:
        return draft
    if choice["type"] == "none" and _calls(draft):
        if draft.has_staged_ending:
            return replace(draft, blocks=[block for block in draft.blocks if block["type"] in PROSE])
        return Draft(decide(request | {"tools": []}), room=draft.room)
    if choice["type"] in ("any", "tool"):
        draft = _force_a_call(draft, choice.get("name"), request)
    calls = [index for index, block in enumerate(draft.blocks) if block["type"] == "tool_use"]
    if choice.get("disable_parallel_tool_use") and len(calls) > 1:
        return replace(draft, blocks=draft.blocks[: calls[0] + 1])
    return draft


def apply_stop_sequences(draft: Draft, request: Json) -> Draft:
    """The match that is complete first ends the text, wherever it stands in a word or in the list."""
    sequences = request.get("stop_sequences") or ()
    for index, block in enumerate(draft.blocks):
        text = block["text"] if block["type"] == "text" else ""
        if matches := [(text.find(each) + len(each), each) for each in sequences if each and each in text]:
            end, sequence = min(matches)
            kept = [*draft.blocks[:index], block | {"text": text[: end - len(sequence)]}]
            return replace(
                draft, blocks=kept, stop_reason="stop_sequence", stop_sequence=sequence, stop_details=None
            )
    return draft


def apply_limits(draft: Draft, request: Json) -> Draft:
    if draft.room < request["max_tokens"]:
        return _cut(draft, draft.room, "model_context_window_exceeded")
    return _cut(draft, request["max_tokens"], "max_tokens")


STEPS = [apply_tool_choice, apply_stop_sequences, apply_limits]


def output_tokens(draft: Draft) -> int:
    if draft.cut_at is not None:
        return draft.cut_at
    if draft.stop_reason == "refusal" and not draft.blocks:
        return 0
    return count.REPLY + sum(map(count.written_tokens, draft.blocks))


def _calls(draft: Draft) -> list[Json]:
    return [block for block in draft.blocks if block["type"] in ("tool_use", "server_tool_use")]


def _force_a_call(draft: Draft, name: str | None, request: Json) -> Draft:
    """The API writes the opening of the call for the model, so nothing can come before it."""
    if calls := [call for call in _calls(draft) if name in (None, call["name"])]:
        if any(block["type"].endswith(("_tool_result", "server_tool_use")) for block in draft.blocks):
            calls = list(dropwhile(lambda block: block["type"] in PROSE, draft.blocks))
        return replace(draft, blocks=calls)
    return draft if draft.has_staged_ending else Draft(forced_calls(request, name), room=draft.room)


def _cut(draft: Draft, limit: int, reason: str) -> Draft:
    if output_tokens(draft) <= limit:
        return draft
    kept, left = [], limit - min(count.REPLY, limit // 2)
    for block in draft.blocks:
        size = count.written_tokens(block)
        if size and size >= left:
            kept += _beginning(block, left, size) if left else []
            break
        kept.append(block)
        left -= size
    return Draft(kept, reason, room=draft.room, cut_at=limit)


def _beginning(block: Json, left: int, size: int) -> list[Json]:
    """As much of a block as was written when the tokens ran out."""
    kind = block["type"]
    if kind in PROSE:
        length = min(len(block[kind]) * left // size, len(block[kind]) - 1)
        return [block | {kind: block[kind][:length].rstrip()}]
    if kind != "tool_use":
        return []
    left -= count.block_tokens(block | {"input": {}})
    finished = {}
    for name, value in block["input"].items():
        left -= count.argument_tokens(name, value)
        if left > 0:
            finished[name] = value
    return [block | {"input": finished}]
