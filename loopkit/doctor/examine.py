"""Runs the simulator's rules and the checks for harm, and joins what they find to its advice."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from loopkit.doctor.advice import REMARKS, advice_for
from loopkit.doctor.harms import HARMS, uses_in
from loopkit.doctor.log_harms import LOG_HARMS
from loopkit.doctor.reading import TOO_DEEP, Entry, Unreadable, read
from loopkit.doctor.report import Diagnosis, Finding
from loopkit.simulator.parameter_rules import SAMPLING_PARAMETERS
from loopkit.simulator.tokens import input_tokens
from loopkit.simulator.turns import Merged, merge
from loopkit.simulator.validate import HALF_A_CHARACTER, Fault, faults, readable_part
from loopkit.simulator.wire import MAX_BODY_BYTES, Json, too_large

SURROGATE = re.compile("[\ud800-\udfff]")


def diagnose(source: object) -> Diagnosis:
    """Examine a request, a list of messages, or a log of either. Raises Unreadable for anything else.

    They may hold SDK objects, or come as a Path or a file's bytes or text.
    """
    entries = read(source)
    findings: dict[tuple[str, ...], Finding] = {}
    remarks: list[str] = []
    log: list[Merged] = []
    for index, entry in enumerate(entries):
        request, unsendable = _sendable(entry)
        seen = merge(readable_part(request))
        rejections = [*unsendable, *_rejections(request, seen, bare=isinstance(entry, list))]
        for finding in _findings(seen, rejections, index + 1 if len(entries) > 1 else None):
            # A log repeats its history, and every fault in it, with each request.
            culprit = _culprit(request, finding.where)
            findings.setdefault((finding.rule, finding.where, str(finding.error), culprit), finding)
        remarks += _remarks(seen, bare=isinstance(entry, list))
        log.append(seen)
    across = [
        _finding(harm.__name__, "messages", None, index + 1) for harm in LOG_HARMS for index in harm(log)
    ]
    return Diagnosis((*findings.values(), *across), tuple(dict.fromkeys(remarks)))


def _sendable(entry: Entry) -> tuple[Json, list[Fault]]:
    """The body as the API parses it. Half an emoji, left by cutting text short, spoils the whole of it."""
    request = {"messages": entry} if isinstance(entry, list) else entry
    text, halves = SURROGATE.subn("?", json.dumps(request, ensure_ascii=False, separators=(",", ":")))
    try:
        parsed = from_json(text)
    except ValueError:
        raise Unreadable(TOO_DEEP) from None
    if len(text.encode()) > MAX_BODY_BYTES:
        return parsed, [Fault("request_too_large", "request", too_large().message)]
    if not halves:
        return parsed, []
    pairs = (
        zip(request["messages"], parsed["messages"], strict=True)
        if isinstance(parsed.get("messages"), list)
        else ()
    )
    places = [f"messages.{index}" for index, (sent, mended) in enumerate(pairs) if sent != mended]
    return parsed, [Fault("half_a_character", where, HALF_A_CHARACTER) for where in places or ["request"]]


def _rejections(request: Json, seen: Merged, bare: bool) -> Iterator[Fault]:
    found = list(faults(request))
    for fault in found:
        about_the_rest = not fault.where.startswith("messages") or fault.rule == "server_tool_dropped"
        if fault.rule != "unknown_model" and not (bare and about_the_rest):
            yield fault
    if seen.model and not found and (tokens := input_tokens(request)) > seen.model.context_window:
        message = f"prompt is too long: {tokens} tokens > {seen.model.context_window} maximum"
        yield Fault("prompt_too_long", "messages", message)


def _findings(seen: Merged, rejections: list[Fault], number: int | None) -> Iterator[Finding]:
    uses = uses_in(seen)
    answered_late = {(use.called_at, use.call["id"]) for use in uses}
    partly_answered = {use.called_at for use in uses}
    for fault in rejections:
        named = re.search(r"immediately after: ([\w-]+)", fault.message)
        misplaced = named and (_message_of(fault.where), named[1]) in answered_late
        partly = named and _message_of(fault.where) in partly_answered
        rule = "result_not_first" if misplaced else "batch_partly_answered" if partly else fault.rule
        yield _finding(rule, fault.where, fault.message, number)
    rejected = {fault.where for fault in rejections}
    for harm in HARMS:
        for where in harm(seen, uses):
            if where not in rejected:
                yield _finding(harm.__name__, where, None, number)


def _finding(rule: str, where: str, error: str | None, number: int | None) -> Finding:
    advice = advice_for(rule, error or "")
    return Finding(where, rule, advice.problem, error, advice.bug, advice.fix, advice.notebook, number)


def _message_of(where: str) -> str:
    return where.partition(".content")[0]


def _culprit(request: Json, where: str) -> str:
    """What stands at a place, to tell a fault that is resent from a new one at the same index."""
    field, _, index = _message_of(where).partition(".")
    value: Any = request.get(field)
    return repr(value[int(index)]) if index.isdecimal() and isinstance(value, list) else ""


def _remarks(seen: Merged, bare: bool) -> Iterator[str]:
    request = seen.request
    if bare:
        yield REMARKS["bare"]
    elif "model" in request and not seen.model:
        yield REMARKS["unknown_model"].format(model=request["model"])
    if names := [name for name in SAMPLING_PARAMETERS if name in request]:
        yield REMARKS["sampling"].format(names=", ".join(names))
    if not bare and seen.blocks["tool_use"] and not request.get("tools"):
        yield REMARKS["no_tools"]
    for tool in request.get("tools", ()):
        if "input_schema" in tool and "name" in tool and not tool.get("description"):
            yield REMARKS["no_description"].format(name=tool["name"])
