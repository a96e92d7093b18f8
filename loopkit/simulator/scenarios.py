"""Staged outcomes, such as an overload or a refusal. Each one answers a single request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from loopkit.simulator.decide import decide, server_tools
from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.reply import finish, reply
from loopkit.simulator.shape import Draft
from loopkit.simulator.stream import StreamFailure
from loopkit.simulator.wire import ApiError, ConnectionDropped, Json

Block = str | Json | list[Json]
Writer = Callable[[Json], list[Json]]  # From a request to the blocks of its reply.


@dataclass(frozen=True)
class Scenario:
    name: str
    respond: Callable[[Json], Json]
    stream_failure: StreamFailure | None = None
    seconds_later: float = 0


def call(name: str, /, **input: Any) -> Json:
    """A block that calls one of your tools."""
    return {"type": "tool_use", "name": name, "input": input}


def thinking(text: str) -> Json:
    """A thinking block; the reply signs it."""
    return {"type": "thinking", "thinking": text}


def search(query: str, finished: bool = True) -> list[Json]:
    """A web search on the server, with its result or left open."""
    opening = server_tools.search_call(query)
    return [opening, server_tools.search_result(query)] if finished else [opening]


def normal() -> Scenario:
    """Nothing staged: a placeholder in a queue of scenarios."""
    return Scenario("normal", reply)


def say(*blocks: Block, stop_reason: str | None = None) -> Scenario:
    """The model drafts these blocks; the request's controls and limits still apply to them."""
    return _drafting("say", partial(_staged, blocks), stop_reason)


def refusal(*blocks: Block, category: str | None = "general_harms") -> Scenario:
    """The model declines, after these blocks or before any output."""
    explanation = "This refusal was staged by the simulator." if category else None
    details = {"type": "refusal", "category": category, "explanation": explanation}
    return _drafting("refusal", partial(_staged, blocks) if blocks else lambda _: [], "refusal", details)


def quiet_end_turn() -> Scenario:
    """The model ends its turn with nothing to say."""
    return _drafting("quiet_end_turn", partial(_staged, ()), "end_turn")


def future_stop_reason(name: str = "budget_exhausted") -> Scenario:
    """A reply that stops for a reason which no SDK knows yet."""
    return _drafting("future_stop_reason", partial(_staged, ("Here is what I have so far.",)), name)


def schema_failure(*blocks: Block) -> Scenario:
    """These blocks, or the usual reply, marked as having failed schema enforcement."""
    return _drafting("schema_failure", _staged_or_decided(blocks), "schema_enforcement_failed")


def small_window(tokens: int, *blocks: Block) -> Scenario:
    """These blocks, or the usual reply, from a model whose context window holds only this many tokens."""
    write = _staged_or_decided(blocks)
    return Scenario("small_window", lambda request: finish(Draft(write(request)), request, tokens))


def pause_after(searches: int) -> Scenario:
    """The server pauses the turn after this many finished searches, in place of its usual ten."""
    return _drafting("pause_after", lambda request: decide(request, searches))


def later(seconds: float = 360) -> Scenario:
    """The usual reply, after this much time has passed for the prompt cache."""
    return Scenario("later", reply, seconds_later=seconds)


def rate_limit(retry_after: float = 1) -> Scenario:
    """A 429 that says how many seconds to wait."""
    message = "This request would exceed your organization's rate limit of 50 requests per minute."
    headers = {"retry-after": f"{retry_after:g}", "x-should-retry": "true"}
    return _error("rate_limit", 429, message, headers)


def overloaded() -> Scenario:
    """A 529: the API is too busy."""
    return _error("overloaded", 529, "Overloaded")


def server_error() -> Scenario:
    """A 500: the API has failed."""
    return _error("server_error", 500, "Internal server error")


def bad_request(message: str = "This 400 was staged by the simulator.") -> Scenario:
    """A 400, whatever the request holds."""
    return _error("bad_request", 400, message)


def spend_limit() -> Scenario:
    """A 400 that is not the request's fault: the account has reached the spend limit set for it."""
    return _error("spend_limit", 400, "You have reached your specified API usage limits.")


def payment_required() -> Scenario:
    """A 402: the account has a payment problem."""
    return _error("payment_required", 402, "This payment problem was staged by the simulator.")


def bad_key() -> Scenario:
    """A 401: the key is wrong."""
    return _error("bad_key", 401, "invalid x-api-key")


def dropped_connection() -> Scenario:
    """The connection closes with no answer."""

    def respond(request: Json) -> Json:
        raise ConnectionDropped("The simulator dropped the connection, as staged.")

    return Scenario("dropped_connection", respond)


def _failing_stream(kind: str, *blocks: Block, in_text: bool = False, whole: bool = False) -> Scenario:
    """These blocks, or the usual reply, in a stream that fails halfway through its last block.

    `in_text` fails in the last text instead. `whole` sends all of the block's deltas first.
    """

    def respond(request: Json) -> Json:
        if not request.get("stream"):
            return (overloaded() if kind == "error" else dropped_connection()).respond(request)
        return finish(Draft(_staged_or_decided(blocks)(request)), request)

    return Scenario(f"stream_{kind}{'_in_text' * in_text}", respond, StreamFailure(kind, in_text, whole))


stream_error = partial(_failing_stream, "error")  # An overload event arrives.
stream_dropped = partial(_failing_stream, "dropped")  # The connection breaks.
stream_ends_early = partial(_failing_stream, "ends_early")  # The body ends with no error.
stream_empty = partial(_failing_stream, "empty")  # The body ends before its first event.


def _staged(blocks: tuple[Block, ...], request: Json) -> list[Json]:
    content = server_tools.finish_open_calls(Turn(request))
    for block in blocks:
        if isinstance(block, str):
            content.append({"type": "text", "text": block})
        else:
            content += block if isinstance(block, list) else [block]
    return content


def _staged_or_decided(blocks: tuple[Block, ...]) -> Writer:
    return partial(_staged, blocks) if blocks else decide


def _drafting(
    name: str, write: Writer, stop_reason: str | None = None, details: Json | None = None
) -> Scenario:
    return Scenario(name, lambda request: finish(Draft(write(request), stop_reason, details), request))


def _error(name: str, status: int, message: str, headers: dict[str, str] | None = None) -> Scenario:
    def respond(request: Json) -> Json:
        raise ApiError(status, message, dict(headers or {}))

    return Scenario(name, respond)


_REPLIES = (normal, later, refusal, quiet_end_turn, future_stop_reason, schema_failure)
_ERRORS = (rate_limit, overloaded, server_error, bad_request, spend_limit, payment_required, bad_key)
_STREAMS = (stream_error, stream_dropped, stream_ends_early)
_ALL_STREAMS = (*_STREAMS, stream_empty, *(partial(make, in_text=True) for make in _STREAMS))
_MAKERS: list[Callable[[], Scenario]] = [*_REPLIES, *_ERRORS, dropped_connection, *_ALL_STREAMS]
NAMED = {make().name: make for make in _MAKERS}
