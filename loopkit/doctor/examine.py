"""Runs the simulator's rules and the checks for loop bugs, and joins what they find to its advice."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from loopkit.doctor.advice import REMARKS, advice_for
from loopkit.doctor.log_bugs import LOG_BUGS, Attempt, Step
from loopkit.doctor.loop_bugs import LOOP_BUGS, REPEATS_TOO_MANY, round_trips_in
from loopkit.doctor.parse_input import read
from loopkit.doctor.printed_values import TOO_DEEP, Unreadable
from loopkit.doctor.report import Diagnosis, Finding
from loopkit.simulator import (
    HALF_A_CHARACTER,
    MAX_BODY_BYTES,
    SAMPLING_PARAMETERS,
    Fault,
    Json,
    MergedRequest,
    faults,
    input_tokens,
    merge_readable,
    too_large,
    too_long,
    unchecked_parts,
)

SURROGATE = re.compile("[\ud800-\udfff]")


def diagnose(source: object) -> Diagnosis:
    """Examine a request, a list of messages, or a log of either. Raises Unreadable for anything else.

    They may hold SDK objects, or come as a Path or a file's bytes or text.
    """
    entries = read(source)
    findings: dict[tuple[str, ...], Finding] = {}
    remarks: list[str] = []
    log: list[Attempt] = []
    for index, entry in enumerate(entries):
        request, unsendable = _sendable(entry.request)
        merged = merge_readable(request)
        rejections = [*unsendable, *_rejections(request, merged, bare=entry.is_bare)]
        for finding in _findings(merged, rejections, index + 1 if len(entries) > 1 else None):
            # A log repeats its history, and every fault in it, with each request.
            value = _value_at(request, finding.where)
            findings.setdefault((finding.rule, finding.where, str(finding.error), value), finding)
        remarks += _remarks(merged, bare=entry.is_bare)
        log.append(Attempt(merged, entry.response, entry.is_bare))
    return Diagnosis((*findings.values(), *_findings_across(log)), tuple(dict.fromkeys(remarks)))


def _findings_across(log: list[Attempt]) -> Iterator[Finding]:
    """A rule that holds for several requests in a row is reported at the first."""
    broken: list[str] = []
    for index in range(1, len(log)):
        step = Step(log[index - 1], log[index], log[max(index - REPEATS_TOO_MANY + 1, 0) : index])
        broken, before = [bug.__name__ for bug in LOG_BUGS if bug(step)], broken
        for rule in broken:
            if rule not in before:  # A repeat shows on the third request, and is reported at the second.
                yield _finding(rule, "messages", None, index + (rule != "same_request_again"))


def _sendable(request: Json) -> tuple[Json, list[Fault]]:
    """The body as the API parses it. One lone surrogate, left by cutting an emoji, makes it invalid."""
    text, surrogates = SURROGATE.subn("?", json.dumps(request, ensure_ascii=False, separators=(",", ":")))
    try:
        parsed = from_json(text)
    except ValueError:
        raise Unreadable(TOO_DEEP) from None
    if len(text.encode()) > MAX_BODY_BYTES:
        return parsed, [Fault("request_too_large", "request", too_large().message)]
    if not surrogates:
        return parsed, []
    messages = parsed["messages"] if isinstance(parsed.get("messages"), list) else []
    places = [f"messages.{at}" for at, mended in enumerate(messages) if mended != request["messages"][at]]
    return parsed, [Fault("half_a_character", where, HALF_A_CHARACTER) for where in places or ["request"]]


def _rejections(request: Json, merged: MergedRequest, bare: bool) -> Iterator[Fault]:
    found = list(faults(request))
    for fault in found:
        about_the_rest = not fault.where.startswith("messages") or fault.rule == "server_tool_dropped"
        if fault.rule != "unknown_model" and not (bare and about_the_rest):
            yield fault
    if merged.model and not found and (tokens := input_tokens(request)) > merged.model.context_window:
        yield Fault("prompt_too_long", "messages", too_long(tokens, merged.model.context_window).message)


def _findings(merged: MergedRequest, rejections: list[Fault], number: int | None) -> Iterator[Finding]:
    trips = round_trips_in(merged)
    answered_late = {(trip.called_at, trip.call["id"]) for trip in trips}
    partly_answered = {trip.called_at for trip in trips}
    for fault in rejections:
        named = re.search(r"immediately after: ([\w-]+)", fault.message)
        misplaced = named and (_message_of(fault.where), named[1]) in answered_late
        partly = named and _message_of(fault.where) in partly_answered
        rule = "result_not_first" if misplaced else "batch_partly_answered" if partly else fault.rule
        yield _finding(rule, fault.where, fault.message, number)
    rejected = {fault.where for fault in rejections}
    for bug in LOOP_BUGS:
        for where in bug(merged, trips):
            if where not in rejected:
                yield _finding(bug.__name__, where, None, number)


def _finding(rule: str, where: str, error: str | None, number: int | None) -> Finding:
    advice = advice_for(rule, error or "")
    return Finding(where, rule, advice.problem, error, advice.bug, advice.fix, advice.notebook, number)


def _message_of(where: str) -> str:
    return where.partition(".content")[0]


def _value_at(request: Json, where: str) -> str:
    """The value at this path, to tell a fault that is resent from a new one at the same index."""
    field, _, index = _message_of(where).partition(".")
    value: Any = request.get(field)
    return repr(value[int(index)]) if index.isdecimal() and isinstance(value, list) else ""


def _remarks(merged: MergedRequest, bare: bool) -> Iterator[str]:
    request = merged.request
    if bare:
        yield REMARKS["bare"]
    elif "model" in request and not merged.model:
        yield REMARKS["unknown_model"].format(model=request["model"])
    if names := [name for name in SAMPLING_PARAMETERS if name in request]:
        yield REMARKS["sampling"].format(names=", ".join(names))
    if parts := unchecked_parts(merged):
        yield REMARKS["unchecked"].format(parts=", ".join(parts))
    if not bare and merged.blocks["tool_use"] and not request.get("tools"):
        yield REMARKS["no_tools"]
    for tool in request.get("tools", ()):
        if "input_schema" in tool and "name" in tool and not tool.get("description"):
            yield REMARKS["no_description"].format(name=tool["name"])
