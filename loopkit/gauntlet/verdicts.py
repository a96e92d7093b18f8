"""Judges one run by its traffic, its output and its exit code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from loopkit.client.log import Exchange
from loopkit.gauntlet.program import Run
from loopkit.gauntlet.traffic import MOST_REQUESTS
from loopkit.simulator import blocks_of

SAME_AS_NORMAL = (
    "The output and the exit code are the same as for a normal reply with this text.",
    "The loop treats this reply as a finished answer.",
    "Check `stop_reason`. Raise, exit with an error or say what happened, unless it is `end_turn`.",
)
ENDLESS = (
    f"The program was still sending after {MOST_REQUESTS} requests.",
    "The loop or its retry has no limit, or a very high one.",
    "Count the requests, and stop at a limit.",
)
UNANSWERED = (
    "The program ended normally, and never sent the result of a call.",
    "The loop reads only one block of the reply, or does not append the results.",
    "Run every `tool_use` block, and send a `tool_result` for each.",
)
# What differs between any two runs: redrawn lines, times and request ids; then every word with a digit.
VOLATILE = r"(?m)^.*\r(?![\r\n])|\d+(?:(?:[:.,]\d+)+| ?m?s\b)|req_\w+"
MASKS = (VOLATILE, rf"{VOLATILE}|\b\w*\d\w*")


@dataclass(frozen=True)
class Verdict:
    scenario: str
    notebook: str
    status: Literal["passed", "failed", "skipped"]
    reason: str = ""
    cause: str = ""
    fix: str = ""
    exchanges: list[str] = field(default_factory=list)
    output: str = ""


def judge(run: Run, normal: Sequence[Run]) -> Verdict:
    traffic, case = run.traffic, run.traffic.case

    def failed(reason: str, cause: str, fix: str, notebook: str = case.notebook) -> Verdict:
        lines = [_describe(number, exchange) for number, exchange in enumerate(traffic.log, 1)]
        shown = lines if len(lines) < 6 else [*lines[:2], "...", *lines[-2:]]
        return Verdict(case.name, notebook, "failed", reason, cause, fix, shown, last_lines(run))

    def skipped(reason: str) -> Verdict:
        return Verdict(case.name, case.notebook, "skipped", reason, output=last_lines(run))

    if found := traffic.finding:
        return failed(found.problem, found.bug, found.fix, found.notebook)
    if traffic.rejected:
        return failed("The API rejects a request.", traffic.rejected.error, "Change what the error names.")
    if len(traffic.log) > MOST_REQUESTS:
        return failed(*ENDLESS)
    if traffic.forced_tool:
        return skipped(
            f"The program forced a call to {traffic.forced_tool}, which the gauntlet may not make."
        )
    if run.exit_code is None:
        waiting = "still waiting to retry. Raise --wait" if case.is_outage else "silent. Raise --timeout"
        return skipped(f"The program was stopped when it was {waiting} to let it finish.")
    if not traffic.staged:
        return skipped("The program ended before the request that this scenario answers.")
    if "call" in case.needs and case.expects != "another ending" and not _is_answered(run):
        if case.expects == "results" and run.exit_code == normal[0].exit_code:
            return failed(*UNANSWERED)
        if case.expects == "results" or case.then:
            return skipped(f"The program ended with exit code {run.exit_code} before it answered the call.")
    if case.expects == "another ending" and len(traffic.log) <= len(normal[0].traffic.log):
        if not normal[0].output.strip() and _is_same_outcome(run, normal[0], VOLATILE):
            return skipped("The program prints nothing, even for a normal reply. Print what it saves.")
        mask = next((mask for mask in MASKS if _is_same_outcome(normal[0], normal[1], mask)), None)
        if not mask:
            return skipped("Two normal runs gave different output, so this one cannot be compared.")
        if _is_same_outcome(run, normal[0], mask):
            return failed(*SAME_AS_NORMAL)
    return Verdict(case.name, case.notebook, "passed")


def last_lines(run: Run) -> str:
    return re.sub(r"sk-ant-[\w-]+", "sk-ant-...", "\n".join(run.output.strip().splitlines()[-4:]))[-500:]


def _is_same_outcome(one: Run, other: Run, mask: str) -> bool:
    return one.exit_code == other.exit_code and re.sub(mask, "", one.output) == re.sub(mask, "", other.output)


def _is_answered(run: Run) -> bool:
    calls = blocks_of(run.traffic.staged.response, "tool_use") if run.traffic.staged else []
    return all(any(call["id"].encode() in later.sent for later in run.traffic.log) for call in calls)


def _describe(number: int, exchange: Exchange) -> str:
    sent = " ".join(map(_block_types, exchange.messages[-3:]))
    reply = f"{_block_types(exchange.response)} {exchange.stop_reason or 'the stream stops'}"
    earlier = "... " if len(exchange.messages) > 3 else ""
    return f"Request {number}: {earlier}{sent} -> {exchange.status} {exchange.error or reply}"


def _block_types(message: object) -> str:
    match message:
        case {"content": [*blocks]}:
            types = [str(block.get("type")) if isinstance(block, dict) else "?" for block in blocks]
            return f"[{', '.join(types)}]"
    return "[text]"
