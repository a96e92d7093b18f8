"""Signs of a loop bug in one request that the API accepts. Each check yields the places where it shows."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from loopkit.doctor import text_patterns
from loopkit.simulator import THINKING, Json, MergedRequest, blocks_of, text_of

REPEATS_TOO_MANY = 3
LARGE_RESULT_CHARACTERS = 20_000


@dataclass(frozen=True)
class ToolRoundTrip:
    """A call and its result."""

    call: Json
    result: Json
    turn: int  # The result's.
    question: int  # The turn in which the user last spoke before the call.
    called_at: str
    answered_at: str

    @property
    def text(self) -> str:
        return text_of(self.result.get("content")).strip()

    @property
    def flagged(self) -> bool:
        return bool(self.result.get("is_error")) or self.result.get("status") == "failed"

    @property
    def is_polling(self) -> bool:
        return not self.flagged and bool(text_patterns.STILL_WAITING.search(self.text))


def round_trips_in(merged: MergedRequest) -> list[ToolRoundTrip]:
    calls: dict[str, tuple[Json, str]] = {}
    trips, question = [], -1
    for turn, blocks in enumerate(merged.turns):
        if merged.roles[turn] == "user" and all(block["type"] != "tool_result" for block in blocks):
            question = turn
        for position, block in enumerate(blocks):
            if block["type"] == "tool_use":
                calls[block["id"]] = block, _message(merged, turn, position)
            elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
                call, called_at = calls.pop(block["tool_use_id"])
                answered_at = _message(merged, turn, position)
                trips.append(ToolRoundTrip(call, block, turn, question, called_at, answered_at))
    return trips


def unflagged_failure(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    for trip in trips:
        is_report = text_patterns.CHECKS_CODE.search(trip.call["name"])
        if not (trip.flagged or is_report) and text_patterns.reads_as_failure(trip.text):
            yield trip.answered_at


def repr_as_result(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    return (trip.answered_at for trip in trips if not trip.flagged and text_patterns.REPR.match(trip.text))


def results_split_up(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    first: dict[int, str] = {}
    for trip in trips:
        if first.setdefault(trip.turn, trip.answered_at) != trip.answered_at:
            yield trip.answered_at


def filler_after_results(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    """One text after a result may be a person's. A loop's text repeats, is filler, or gets no reply."""
    captioned = {turn for kind in ("image", "document") for turn, _, _ in merged.blocks[kind]}
    notes = {
        turn: (position, re.sub(r"\d+", "", block["text"]).strip())
        for turn, position, block in merged.blocks["text"]
        if position and merged.turns[turn][position - 1]["type"] == "tool_result" and turn not in captioned
    }
    times = Counter(text for _, text in notes.values())
    every_time = len(notes) >= max(len({trip.turn for trip in trips}), REPEATS_TOO_MANY)
    for turn, (position, text) in notes.items():
        got_no_reply = merged.turns[turn + 1 : turn + 2] == [[]]
        if every_time or times[text] > 1 or text_patterns.FILLER.search(text) or got_no_reply:
            yield _message(merged, turn, position)


def same_call_again(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    """A new call in between, such as an edit before each test run, is progress and restarts the count."""
    times: Counter[str] = Counter()
    made: set[str] = set()
    for trip in trips:
        call = [trip.question, trip.call["name"], trip.call["input"]]
        key = json.dumps([call, trip.result.get("content")], sort_keys=True)
        if key not in made:
            made.add(key)
            times.clear()
        times[key] += 1
        if times[key] == REPEATS_TOO_MANY and not trip.is_polling:
            yield trip.called_at


def incomplete_call_run(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    required = {tool.get("name"): _required(tool) for tool in merged.request.get("tools", ())}
    empty_calls = 0
    for trip in trips:
        given = trip.call["input"]
        if isinstance(given, dict) and required.get(trip.call["name"], set()) - given.keys():
            empty_calls += not given
            # One refused call is the loop doing its job.
            if not trip.flagged or (not given and empty_calls > 1):
                yield trip.called_at


def _required(tool: Json) -> set[str]:
    schema = tool.get("input_schema")
    names = schema.get("required") if isinstance(schema, dict) else None
    return set(map(str, names)) if isinstance(names, list) else set()


def forced_for_ever(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    if not (merged.is_forced and trips) or trips[-1].turn != len(merged.turns) - 1:
        return
    done = {trip.call["name"] for trip in trips if trip.question == trips[-1].question and not trip.flagged}
    name, tools = merged.request["tool_choice"].get("name"), merged.request.get("tools", ())
    if name in done or (name is None and done and not any(map(text_patterns.ends_the_run, tools))):
        yield "tool_choice"


def large_result_resent(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    if merged.request.get("cache_control") or merged.request.get("context_management"):
        return
    marked = [turn for turn, blocks in enumerate(merged.turns) if any(b.get("cache_control") for b in blocks)]
    for trip in trips:
        resent, is_cached = (len(merged.turns) - 1 - trip.turn) // 2, marked and trip.turn <= marked[-1]
        if resent >= 2 and not is_cached and len(trip.text) > LARGE_RESULT_CHARACTERS:
            yield trip.answered_at


def thinking_dropped(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    if merged.thinking_kind == "enabled" and trips and trips[-1].turn == len(merged.turns) - 1:
        opening = trips[-1].question + 1
        if not any(block["type"] in THINKING for blocks in merged.turns[opening:] for block in blocks):
            yield merged.where(opening)


def empty_turn(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    messages = merged.request["messages"]
    for index, message in enumerate(messages):
        blocks = blocks_of(message)
        prefill = message["role"] == "assistant" and index == len(messages) - 1
        placeholder = len(blocks) == 1 and text_patterns.PLACEHOLDER.fullmatch(text_of(blocks).strip())
        if message["role"] != "system" and not prefill and (not blocks or placeholder):
            yield f"messages.{index}"


def stored_twice(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    messages = merged.request["messages"]
    for index in range(1, len(messages)):
        if messages[index] == messages[index - 1] and text_of(messages[index]["content"]).strip():
            yield f"messages.{index}"
    first: dict[str, ToolRoundTrip] = {}
    for trip in trips:
        earlier = first.setdefault(trip.call["id"], trip)
        if earlier is not trip and (earlier.call, earlier.result) == (trip.call, trip.result):
            yield trip.called_at


def blocks_as_text(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    for turn, position, block in merged.blocks["text"]:
        after_reply = turn > 0 and position == 0 and merged.roles[turn] == "user"
        is_result = after_reply and text_patterns.RESULT_IN_PROSE.match(block["text"])
        if is_result or text_patterns.PRINTED_BLOCKS.match(block["text"]):
            yield _message(merged, turn, position)


def promise_without_call(merged: MergedRequest, trips: list[ToolRoundTrip]) -> Iterator[str]:
    for turn, blocks in enumerate(merged.turns[:-1] if merged.request.get("tools") else ()):
        only_text = merged.roles[turn] == "assistant" and all(block["type"] == "text" for block in blocks)
        answered = any(block["type"] == "tool_result" for block in merged.turns[turn + 1])
        if only_text and not answered and text_patterns.PROMISE.search(text_of(blocks).strip()[-300:]):
            yield merged.where(turn)


def _message(merged: MergedRequest, turn: int, position: int) -> str:
    return merged.where(turn, position).partition(".content")[0]


LOOP_BUGS: list[Callable[[MergedRequest, list[ToolRoundTrip]], Iterator[str]]] = [
    unflagged_failure,
    repr_as_result,
    results_split_up,
    filler_after_results,
    same_call_again,
    incomplete_call_run,
    forced_for_ever,
    large_result_resent,
    thinking_dropped,
    empty_turn,
    stored_twice,
    blocks_as_text,
    promise_without_call,
]
