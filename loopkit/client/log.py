"""The log of HTTP exchanges. Bodies are kept as bytes and parsed on first use. Headers are never kept."""

import json
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from loopkit.simulator import Json, cost_usd

if TYPE_CHECKING:
    from anthropic import Anthropic, AsyncAnthropic

MOST_KEPT = 1000


@dataclass(eq=False, repr=False)
class Exchange:
    """One HTTP attempt. Each of the SDK's own retries is another exchange."""

    sent: bytes
    received: bytes = b""
    status: int | None = None  # None when the connection dropped
    simulated: bool = True
    scenario: str | None = None
    waited: float = 0.0  # seconds that the SDK chose to back off afterwards

    @cached_property
    def request(self) -> Json:
        return _json_object(self.sent)

    @cached_property
    def response(self) -> Json:
        """The reply or the error body. A stream is assembled into its message."""
        is_stream = self.received.startswith(b"event:")
        return _assemble_stream(self.received) if is_stream else _json_object(self.received)

    @property
    def messages(self) -> list[Any]:
        messages = self.request.get("messages")
        return messages if isinstance(messages, list) else []

    @property
    def stop_reason(self) -> str | None:
        return self.response.get("stop_reason")

    @property
    def usage(self) -> Json:
        return self.response.get("usage") or {}

    @property
    def error(self) -> str:
        """The API's message for anything but a 200."""
        error = self.response.get("error")
        return str(error.get("message", "")) if isinstance(error, dict) else ""

    @property
    def cost_usd(self) -> float:
        return cost_usd(self.response.get("model", ""), self.usage) if self.usage else 0.0

    def note_response(self, status: int, headers: Mapping[str, str], body: bytes = b"") -> None:
        self.status, self.received = status, body
        self.simulated, self.scenario = "loopkit-simulated" in headers, headers.get("loopkit-scenario")

    def __repr__(self) -> str:
        return f"<Exchange {self.status or 'dropped'}: {self.stop_reason or self.error}>"


Log = deque[Exchange]

_logs: WeakKeyDictionary[object, Log] = WeakKeyDictionary()
_recordings: dict[int, Log] = {}


def log_of(http_client: object) -> Log:
    cell_log()  # Recording by cell starts when the first client is made.
    return _logs.setdefault(http_client, deque(maxlen=MOST_KEPT))


def keep(exchange: Exchange, log: Log) -> None:
    for each in (log, *_recordings.values()):
        each.append(exchange)


def exchanges(client: "Anthropic | AsyncAnthropic") -> list[Exchange]:
    """All that this client and its `with_options` copies have sent, oldest first."""
    if client._client not in _logs:
        raise ValueError("Only a client from connect() or simulate() keeps its exchanges.")
    return list(_logs[client._client])


@contextmanager
def recording() -> Iterator[Log]:
    """Collect the exchanges that any client makes inside the block."""
    log: Log = deque(maxlen=MOST_KEPT)
    _recordings[id(log)] = log
    try:
        yield log
    finally:
        del _recordings[id(log)]


class CellLog:
    """The exchanges of the running cell, and of the last cell that had any. A script is one long cell."""

    def __init__(self, ipython: Any) -> None:
        self.previous: Log = deque()
        self.current: Log = deque()
        self.results: list[Any] = []  # IPython's record of each cell, for finding the learner's code
        if ipython:
            ipython.events.register("pre_run_cell", self.start)
            ipython.events.register("post_run_cell", self.stop)
        self.start()

    def start(self, _: object = None) -> None:
        self.earlier_error = getattr(sys, "last_value", None)
        self.previous = self.current or self.previous
        self.current = _recordings[id(self)] = deque(maxlen=MOST_KEPT)

    def stop(self, result: Any) -> None:
        _recordings.pop(id(self), None)
        if result:  # An interrupt can leave None.
            shown = getattr(sys, "last_value", None)
            result.shown_error = None if shown is self.earlier_error else shown
            self.results.append(result)


_cell_log_of = cache(CellLog)


def cell_log() -> CellLog:
    return _cell_log_of(sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None)


def _json_object(body: bytes) -> Json:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _assemble_stream(stream: bytes) -> Json:
    message: Json = {}
    arguments: dict[int, str] = {}
    for event in (_json_object(line[5:]) for line in stream.splitlines() if line.startswith(b"data:")):
        match event:
            case {"type": "message_start", "message": start}:
                message = start
            case {"type": "content_block_start", "content_block": block}:
                message["content"].append(block)
            case {"index": index, "delta": {"partial_json": piece}}:
                arguments[index] = arguments.get(index, "") + piece
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                block = message["content"][index]
                for key in delta.keys() & {"text", "thinking", "signature"}:
                    block[key] = block.get(key, "") + delta[key]
            case {"type": "message_delta", "delta": delta, "usage": usage}:
                message |= delta
                message["usage"] |= {name: count for name, count in usage.items() if count is not None}
            case {"type": "error", "error": error}:
                message["error"] = error
    for index, text in arguments.items():
        with suppress(ValueError):  # The arguments of a cut-off call just stop.
            message["content"][index]["input"] = json.loads(text)
    return message
