"""`loopkit gauntlet`: runs the program through every scenario, and reports."""

import ast
import asyncio
import json
import signal
from contextlib import suppress
from dataclasses import asdict

from loopkit.doctor.report import labelled
from loopkit.gauntlet.program import Program
from loopkit.gauntlet.runner import run_all
from loopkit.gauntlet.verdicts import Verdict
from loopkit.simulator import Json, scenarios

PASSED, FAILED, COULD_NOT_RUN = 0, 1, 2
CALL_EXAMPLE = """--call 'get_weather(city="Oslo")'"""


def run(
    program: Program, written_call: str | None, only: str | None, jobs: int, wait: float, as_json: bool
) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As with Ctrl+C, the programs are stopped too.
    try:
        call = _parse_call(written_call) if written_call else None
        verdicts, tools = asyncio.run(run_all(program, call, only, jobs, wait))
    except (OSError, ValueError) as error:
        reason = f"The gauntlet could not run. {error}"
        wrapped = "\n".join(labelled("", line) for line in reason.splitlines())
        print(json.dumps({"error": reason}) if as_json else wrapped)
        return COULD_NOT_RUN
    statuses: list[str] = [verdict.status for verdict in verdicts]
    counts = {status: statuses.count(status) for status in ("passed", "failed", "skipped")}
    if as_json:
        report = {**counts, "simulated": True, "tools": list(tools), "scenarios": list(map(asdict, verdicts))}
        print(json.dumps(report, indent=2))
    else:
        print("\n".join(map(_as_text, verdicts)))
        if tools and not call:
            name, schema = next(iter(tools.items()))
            arguments = ", ".join(f"{key}=..." for key in schema.get("required", ()))
            print(labelled("\nTools seen: ", ", ".join(tools)))
            print("To test calls, name a tool that is safe to run many times, with its values, such as:")
            print(labelled("  --call ", f"'{name}({arguments})'"))
        print(f"\nOn the simulator: {', '.join(f'{count} {status}' for status, count in counts.items())}")
    return FAILED if counts["failed"] else PASSED


def _parse_call(written: str) -> Json:
    name, _, arguments = written.strip().partition("(")
    with suppress(SyntaxError, ValueError, TypeError):
        match ast.parse(f"tool({arguments or ')'}", mode="eval").body:
            case ast.Call(ast.Name(), [], keywords) if all(each.arg for each in keywords):
                values = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                return scenarios.call(name.strip(), **json.loads(json.dumps(values)))
    raise ValueError(f"--call takes names with Python values, and text needs quotes: {CALL_EXAMPLE}")


def _as_text(verdict: Verdict) -> str:
    title = f"{verdict.status.upper() if verdict.status == 'failed' else verdict.status:9}"
    lines = [labelled(title, f"{verdict.scenario}: {verdict.reason}".removesuffix(": "))]
    details = [("Exchange", line) for line in verdict.exchanges]
    details += [("Output", line) for line in verdict.output.splitlines()]
    if verdict.status == "failed":
        details += [("Likely cause", verdict.cause), ("Fix", verdict.fix), ("Notebook", verdict.notebook)]
    return "\n".join(lines + [labelled(f"{'':9}{label + ':':14}", text) for label, text in details])
