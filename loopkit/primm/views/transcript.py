"""One view of any run: your code on the left, the API on the right, one request and reply after another."""

import json
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

from anthropic import Anthropic, AsyncAnthropic

from loopkit.client.log import MOST_KEPT, Exchange, cell_log, exchanges
from loopkit.primm.views.elements import View, note, render
from loopkit.primm.views.transcript_layout import History, lay_out, reply_rows
from loopkit.simulator import as_json, faults

# A long run shows its start, its end and whatever is at fault.
FIRST_SHOWN, LAST_SHOWN = 3, 9
NOT_SETTINGS = ("model", "messages", "tools")


@dataclass(frozen=True)
class Step:
    number: int
    not_shown_before: int
    exchange: Exchange
    settings: list[tuple[str, bool]]  # each with whether the error points at it
    resent: int
    is_repeat: bool
    sent: History
    received: History


def transcript(run: Anthropic | AsyncAnthropic | Iterable[Any] | None = None, marked: bool = True) -> View:
    """Draw this cell's requests and replies, or a client's, or a list of exchanges or of messages."""
    if run is None:
        run = cell_log().current or cell_log().previous
    items = exchanges(run) if isinstance(run, Anthropic | AsyncAnthropic) else list(run)
    if not items:
        return note("No request has been sent.")
    if not all(isinstance(item, Exchange) for item in items):
        messages = as_json(items, fallback=repr)
        laid_out = lay_out(messages, _window(0, len(messages)), marked=marked)
        return render("transcript.html", "history", laid_out=laid_out)
    shown = _window(0, len(items))
    steps = [_step(items, index, index - before - 1, marked) for before, index in pairwise([-1, *shown])]
    return render("transcript.html", "run", steps=steps, exchanges=items, is_full=len(items) == MOST_KEPT)


def _window(start: int, end: int) -> list[int]:
    every = range(start, end)
    return sorted({*every[:FIRST_SHOWN], *every[-LAST_SHOWN:]})


def _step(run: Sequence[Exchange], index: int, not_shown_before: int, marked: bool) -> Step:
    exchange = run[index]
    messages, earlier = exchange.messages, run[index - 1].messages if index else []
    resent = sum(takewhile(bool, map(operator.eq, messages, earlier)))  # the length of the common prefix
    shown = set(_window(resent if resent < len(messages) else max(resent - 1, 0), len(messages)))
    fault = _place_at_fault(exchange) if marked else ""
    if at_fault := re.match(r"messages\.(\d+)", fault):
        shown |= {int(at_fault[1]) + offset for offset in (-1, 0, 1)} & set(range(len(messages)))
    return Step(
        number=index + 1,
        not_shown_before=not_shown_before,
        exchange=exchange,
        settings=_settings(exchange, run[index - 1] if index else None, fault),
        resent=min(shown, default=0),
        is_repeat=index > 0 and resent == len(messages) == len(earlier),
        sent=lay_out(messages, shown, fault, marked),
        received=History(reply_rows(exchange.response.get("content") or []), []),
    )


def _settings(exchange: Exchange, previous: Exchange | None, fault: str) -> list[tuple[str, bool]]:
    request = exchange.request
    shown = {key: json.dumps(request[key], ensure_ascii=False) for key in request if key not in NOT_SETTINGS}
    if "tools" in request:
        tools = request["tools"] if isinstance(request["tools"], list) else []
        names = [str(tool.get("name", "?")) for tool in tools if isinstance(tool, dict)]
        shown["tools"] = ", ".join(names) or "none"
    if fault == "model" or (previous and previous.request.get("model") != request.get("model")):
        shown["model"] = str(request.get("model"))
    return [(f"{name}: {value}", fault.split(".")[0] == name) for name, value in shown.items()]


def _place_at_fault(exchange: Exchange) -> str:
    """The API's own path counts merged turns and is often missing, so ask the simulator's rules."""
    if exchange.status not in (400, 404) or exchange.scenario:
        return ""
    same = (fault.where for fault in faults(exchange.request) if fault.message == exchange.error)
    return next(same, exchange.error.partition(":")[0])
