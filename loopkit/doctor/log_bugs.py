"""Loop bugs that show only from one request to the next. Each rule judges a request by the one before."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from loopkit.doctor import text_patterns
from loopkit.doctor.loop_bugs import REPEATS_TOO_MANY
from loopkit.simulator import Json, MergedRequest, blocks_of, text_of

CUT_OFF = ("max_tokens", "model_context_window_exceeded")
USABLE = ("end_turn", "tool_use", "pause_turn", "stop_sequence")
UNUSABLE = ("refusal", "schema_enforcement_failed")


@dataclass(frozen=True)
class Attempt:
    merged: MergedRequest
    response: Json | None
    is_bare: bool = False

    @property
    def messages(self) -> list[Json]:
        return list(self.merged.request["messages"])

    @property
    def stop_reason(self) -> str | None:
        return (self.response or {}).get("stop_reason")

    @property
    def has_failed(self) -> bool:
        """An error, a dropped connection or a broken stream. False where the response is not known."""
        return self.response is not None and not self.stop_reason


@dataclass(frozen=True)
class Step:
    """One request of a log, with the one before it."""

    before: Attempt
    now: Attempt
    earlier: Sequence[Attempt]  # the last two, `before` included

    @cached_property
    def added(self) -> list[Json]:
        """The new messages, if this request continues the one before."""
        old, new = self.before.messages, self.now.messages
        continues = all(a == b or _unmarked(a) == _unmarked(b) for a, b in zip(old, new, strict=False))
        return new[len(old) :] if old and continues else []

    @property
    def reply(self) -> list[Json]:
        content = (self.before.response or {}).get("content")
        return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []

    def added_blocks(self, role: str) -> list[Json]:
        return [block for message in self.added if message["role"] == role for block in blocks_of(message)]


def same_request_again(step: Step) -> bool:
    answered = [attempt for attempt in step.earlier if not attempt.has_failed]
    repeats = sum(attempt.merged.request == step.now.merged.request for attempt in answered)
    return repeats == REPEATS_TOO_MANY - 1 and bool(step.now.messages)


def rejected_request_retried(step: Step) -> bool:
    error = (step.before.response or {}).get("error")
    is_400 = isinstance(error, dict) and error.get("type") == "invalid_request_error"
    return is_400 and step.now.merged.request == step.before.merged.request


def history_restarts(step: Step) -> bool:
    """The first messages of a run are sent again, after tools have run and before the run has ended."""
    messages, turns = step.now.messages, len(step.now.merged.turns)
    is_rewound = bool(messages) and step.before.messages[: len(messages)] == messages
    tools_ran = any(turn >= turns for turn, _, _ in step.before.merged.blocks["tool_result"])
    return is_rewound and tools_ran and step.before.stop_reason != "end_turn"


def reply_not_stored(step: Step) -> bool:
    roles = {message["role"] for message in [*step.before.messages[-1:], *step.added]}
    is_usable = step.before.response is None or (step.reply and step.before.stop_reason in USABLE)
    return bool(step.added and is_usable) and roles == {"user"}


def reply_not_whole(step: Step) -> bool:
    stored = step.added_blocks("assistant")
    is_in_mid_turn = step.before.stop_reason in ("tool_use", "pause_turn")
    return bool(stored) and is_in_mid_turn and _outline(stored) != _outline(step.reply)


def unfinished_call_run(step: Step) -> bool:
    is_unfinished = step.before.has_failed or step.before.stop_reason in (*CUT_OFF, *UNUSABLE)
    calls = [block.get("id") for block in step.reply if is_unfinished and block.get("type") == "tool_use"]
    results = [block for block in step.added_blocks("user") if block.get("tool_use_id", "") in calls]
    return any(
        not result.get("is_error") and not text_patterns.TRUNCATION.search(text_of(result.get("content")))
        for result in results
    )


def refusal_stored(step: Step) -> bool:
    return step.before.stop_reason in UNUSABLE and bool(step.added_blocks("assistant"))


def cut_off_reply_stored(step: Step) -> bool:
    """To ask for the rest is sound. To go on to another question is not."""
    stored, following = step.added_blocks("assistant"), step.added_blocks("user")
    if step.before.stop_reason not in CUT_OFF or any(block["type"] == "tool_use" for block in stored):
        return False
    goes_on = step.now.is_bare or bool(following)
    return bool(stored) and goes_on and not text_patterns.TRUNCATION.search(text_of(following))


def history_not_sent(step: Step) -> bool:
    """A batch job also sends single messages, so the question must refer to an earlier one."""
    now, before = step.now.messages, step.before.messages
    is_new_and_alone = len(now) == 1 and before[:1] != now
    return is_new_and_alone and bool(text_patterns.REFERS_BACK.search(text_of(now[0]["content"])[:200]))


def _unmarked(message: Json) -> list[Json]:
    """A loop may move its cache mark to the newest message with each request."""
    return [block | {"cache_control": None} for block in blocks_of(message)]


def _outline(blocks: list[Json]) -> tuple[str, list[tuple[object, ...]]]:
    """What must survive, however a framework joins the text or orders the fields."""
    text = "".join(str(block.get("text")) for block in blocks if block.get("type") == "text")
    keys = ("type", "id", "input", "signature")
    others = [tuple(map(block.get, keys)) for block in blocks if block.get("type") != "text"]
    return re.sub(r"\s", "", text), others


LOG_BUGS: list[Callable[[Step], bool]] = [
    same_request_again,
    rejected_request_retried,
    history_restarts,
    reply_not_stored,
    reply_not_whole,
    unfinished_call_run,
    refusal_stored,
    cut_off_reply_stored,
    history_not_sent,
]
