"""Runs the program once to learn its tools and settings, then once for each scenario that applies to it."""

import asyncio
import time

from loopkit.gauntlet.cases import NORMAL, SKIPPED_WITHOUT, TEXT, Case, cases, needs_met, own_tools
from loopkit.gauntlet.program import Program, Run
from loopkit.gauntlet.traffic import Traffic
from loopkit.gauntlet.verdicts import Verdict, judge, last_lines
from loopkit.simulator import Json

SHORTEST_PAUSE = 0.05  # Seconds. A program that retries faster is not waiting, and runs on to the limit.


async def run_all(
    program: Program, call: Json | None, only: str | None, jobs: int, wait: float
) -> tuple[list[Verdict], dict[str, Json]]:
    every = cases(call or {})
    if only and only not in (names := [case.name for case in every]):
        raise ValueError(f"There is no scenario {only!r}. Choose from: {', '.join(names)}.")
    every = [case for case in every if case is NORMAL or only in (None, case.name)]
    # One run alone first: a program that ignores ANTHROPIC_BASE_URL must not be started many times.
    first = await program.run(Traffic(NORMAL, call, has_tools=False))
    _check_that_it_runs(first, program)
    if (verdict := judge(first, [first])).status == "failed":
        return [verdict], {}
    requests = [exchange.request for exchange in first.traffic.log]
    tools = {name: schema for request in requests for name, schema in own_tools(request).items()}
    if call:
        _check_call(call, tools)
    staged = first.traffic.staged if call else None
    agent = staged.request if staged else max(requests, key=lambda request: "tools" in request)
    met = needs_met(agent, call)
    runnable = [case for case in every if met.issuperset(case.needs)]
    slots, unfinished = asyncio.Semaphore(jobs), {case for case in runnable if not case.is_outage}

    async def run_case(case: Case) -> Run:
        traffic = Traffic(case, call, has_tools=bool(agent.get("tools")))

        def has_waited_enough() -> bool:
            waited = time.monotonic() - (traffic.first_error_at or time.monotonic())
            is_pausing = time.monotonic() - traffic.last_request_at > SHORTEST_PAUSE
            return case.is_outage and waited > wait and is_pausing and not unfinished

        if case.is_outage and jobs > 1:  # It mostly sleeps, so it runs beside the others.
            return await program.run(traffic, has_waited_enough)
        async with slots:
            done = await program.run(traffic, has_waited_enough)
        unfinished.discard(case)
        return done

    runs = dict(zip(runnable, await asyncio.gather(*map(run_case, runnable)), strict=True))

    def verdict_on(case: Case) -> Verdict:
        if unmet := [need for need in case.needs if need not in met]:
            return Verdict(case.name, case.notebook, "skipped", SKIPPED_WITHOUT[unmet[0]])
        return judge(runs[case], [first, runs[NORMAL]])

    return list(map(verdict_on, every)), tools


def _check_that_it_runs(run: Run, program: Program) -> None:
    traffic = run.traffic
    if not traffic.log:
        ending = "ended" if run.exit_code is not None else f"was stopped after {program.timeout:g} seconds"
        problem = (
            f"The program {ending}, and no request reached the simulator. It must take its address from "
            "ANTHROPIC_BASE_URL, and send no `thread` parameter. If it reads its question, pipe one in: "
            "-- sh -c 'echo Hello | python chat.py'"
        )
    elif traffic.rejected and traffic.rejected.status == 404:
        problem = f"The simulator answers 404 for {traffic.rejected.error}. It is retired, misspelt or new."
    elif traffic.forced_tool:
        problem = f"The program forces a call to {traffic.forced_tool}. Only --call is made, and once."
    elif traffic.must_stop:
        return
    elif run.exit_code is None:
        problem = "After a normal reply the program hangs or waits for input. If it is slow, raise --timeout."
    elif run.exit_code and TEXT not in run.output:
        problem = f"The program fails on a normal reply, with exit code {run.exit_code}."
    else:
        return
    raise ValueError(f"{problem}\n{last_lines(run)}")


def _check_call(call: Json, tools: dict[str, Json]) -> None:
    if call["name"] not in tools:
        declared = ", ".join(tools) or "none"
        raise ValueError(f"The program declares no tool {call['name']}. It has: {declared}.")
    if missing := [name for name in tools[call["name"]].get("required", ()) if name not in call["input"]]:
        raise ValueError(f"--call needs a value for: {', '.join(missing)}.")
