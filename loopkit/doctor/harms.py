"""Signs of a loop bug in one request that the API accepts. Each check yields the places where it shows."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from loopkit.doctor import signs
from loopkit.simulator.parameter_rules import is_forced, thinking_kind
from loopkit.simulator.rules import THINKING
from loopkit.simulator.turns import Merged, as_blocks
from loopkit.simulator.wire import Json

REPEATS_TOO_MANY = 3
LARGE_RESULT_CHARACTERS = 20_000


@dataclass(frozen=True)
class Use:
    """A call and its result."""

    call: Json
    result: Json
    turn: int  # The result's.
    question: int  # The turn in which the user last spoke before the call.
    called_at: str
    answered_at: str

    @property
    def text(self) -> str:
        return text_of(self.result.get("content"))

    @property
    def flagged(self) -> bool:
        return bool(self.result.get("is_error")) or self.result.get("status") == "failed"


def text_of(content: str | list[Json] | None) -> str:
    return "\n".join(block["text"] for block in as_blocks(content) if block["type"] == "text").strip()


def uses_in(seen: Merged) -> list[Use]:
    calls: dict[str, tuple[Json, str]] = {}
    uses, question = [], -1
    for turn, blocks in enumerate(seen.turns):
        if seen.roles[turn] == "user" and all(block["type"] != "tool_result" for block in blocks):
            question = turn
        for position, block in enumerate(blocks):
            if block["type"] == "tool_use":
                calls[block["id"]] = block, _message(seen, turn, position)
            elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
                call, called_at = calls.pop(block["tool_use_id"])
                uses.append(Use(call, block, turn, question, called_at, _message(seen, turn, position)))
    return uses


def unflagged_failure(seen: Merged, uses: list[Use]) -> Iterator[str]:
    return (use.answered_at for use in uses if not use.flagged and signs.reads_as_failure(use.text))


def repr_as_result(seen: Merged, uses: list[Use]) -> Iterator[str]:
    return (use.answered_at for use in uses if not use.flagged and signs.REPR.match(use.text))


def results_split_up(seen: Merged, uses: list[Use]) -> Iterator[str]:
    first: dict[int, str] = {}
    return (use.answered_at for use in uses if first.setdefault(use.turn, use.answered_at) != use.answered_at)


def filler_after_results(seen: Merged, uses: list[Use]) -> Iterator[str]:
    """A person may speak up once after a result. A loop's note recurs, says nothing new, or draws silence."""
    captioned = {turn for kind in ("image", "document") for turn, _, _ in seen.blocks[kind]}
    notes = {
        turn: (position, re.sub(r"\d+", "", block["text"]).strip())
        for turn, position, block in seen.blocks["text"]
        if position and seen.turns[turn][position - 1]["type"] == "tool_result" and turn not in captioned
    }
    times = Counter(text for _, text in notes.values())
    every_time = len(notes) >= max(len({use.turn for use in uses}), REPEATS_TOO_MANY)
    for turn, (position, text) in notes.items():
        if (
            every_time
            or times[text] > 1
            or signs.FILLER.search(text)
            or seen.turns[turn + 1 : turn + 2] == [[]]
        ):
            yield _message(seen, turn, position)


def same_call_again(seen: Merged, uses: list[Use]) -> Iterator[str]:
    times: Counter[str] = Counter()
    for use in uses:
        key = json.dumps(
            [use.question, use.call["name"], use.call["input"], use.result.get("content")], sort_keys=True
        )
        times[key] += 1
        if times[key] == REPEATS_TOO_MANY and (use.flagged or not signs.STILL_WAITING.search(use.text)):
            yield use.called_at


def incomplete_call_run(seen: Merged, uses: list[Use]) -> Iterator[str]:
    required = {tool.get("name"): _required(tool) for tool in seen.request.get("tools", ())}
    empty_calls = 0
    for use in uses:
        given = use.call["input"]
        if isinstance(given, dict) and required.get(use.call["name"], set()) - given.keys():
            empty_calls += not given
            if not use.flagged or (
                not given and empty_calls > 1
            ):  # One refused call is the loop doing its job.
                yield use.called_at


def _required(tool: Json) -> set[str]:
    schema = tool.get("input_schema")
    names = schema.get("required") if isinstance(schema, dict) else None
    return set(map(str, names)) if isinstance(names, list) else set()


def forced_for_ever(seen: Merged, uses: list[Use]) -> Iterator[str]:
    if not (is_forced(seen) and uses) or uses[-1].turn != len(seen.turns) - 1:
        return
    done = {use.call["name"] for use in uses if use.question == uses[-1].question and not use.flagged}
    if "name" in seen.request["tool_choice"]:
        if seen.request["tool_choice"]["name"] in done:
            yield "tool_choice"
    elif done and not any(map(signs.ends_the_run, seen.request.get("tools", ()))):
        yield "tool_choice"


def large_result_resent(seen: Merged, uses: list[Use]) -> Iterator[str]:
    cached_to = max(
        (turn for turn, blocks in enumerate(seen.turns) for b in blocks if b.get("cache_control")), default=-1
    )
    if not (seen.request.get("cache_control") or seen.request.get("context_management")):
        for use in uses:
            resent = (len(seen.turns) - 1 - use.turn) // 2
            if resent >= 2 and use.turn > cached_to and len(use.text) > LARGE_RESULT_CHARACTERS:
                yield use.answered_at


def thinking_dropped(seen: Merged, uses: list[Use]) -> Iterator[str]:
    if thinking_kind(seen) == "enabled" and uses and uses[-1].turn == len(seen.turns) - 1:
        opening = uses[-1].question + 1
        if not any(block["type"] in THINKING for blocks in seen.turns[opening:] for block in blocks):
            yield seen.where(opening)


def empty_turn(seen: Merged, uses: list[Use]) -> Iterator[str]:
    messages = seen.request["messages"]
    for index, message in enumerate(messages):
        blocks = as_blocks(message["content"])
        prefill = message["role"] == "assistant" and index == len(messages) - 1
        placeholder = len(blocks) == 1 and signs.PLACEHOLDER.fullmatch(text_of(blocks))
        if message["role"] != "system" and not prefill and (not blocks or placeholder):
            yield f"messages.{index}"


def stored_twice(seen: Merged, uses: list[Use]) -> Iterator[str]:
    messages = seen.request["messages"]
    for index in range(1, len(messages)):
        if messages[index] == messages[index - 1] and text_of(messages[index]["content"]):
            yield f"messages.{index}"
    first: dict[str, Use] = {}
    for use in uses:
        earlier = first.setdefault(use.call["id"], use)
        if earlier is not use and (earlier.call, earlier.result) == (use.call, use.result):
            yield use.called_at


def blocks_as_text(seen: Merged, uses: list[Use]) -> Iterator[str]:
    for turn, position, block in seen.blocks["text"]:
        after_reply = turn > 0 and position == 0 and seen.roles[turn] == "user"
        if signs.PRINTED_BLOCKS.match(block["text"]) or (
            after_reply and signs.RESULT_IN_PROSE.match(block["text"])
        ):
            yield _message(seen, turn, position)


def promise_without_call(seen: Merged, uses: list[Use]) -> Iterator[str]:
    for turn, blocks in enumerate(seen.turns[:-1] if seen.request.get("tools") else ()):
        only_text = seen.roles[turn] == "assistant" and all(block["type"] == "text" for block in blocks)
        answered = any(block["type"] == "tool_result" for block in seen.turns[turn + 1])
        if only_text and not answered and signs.PROMISE.search(text_of(blocks)[-300:]):
            yield seen.where(turn)


def _message(seen: Merged, turn: int, position: int) -> str:
    return seen.where(turn, position).partition(".content")[0]


HARMS: list[Callable[[Merged, list[Use]], Iterator[str]]] = [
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
