"""The capstone's scenarios as pytest tests, for a `run_agent` function in a file of your own."""

import random
import re
from collections.abc import Callable
from pprint import pformat
from typing import Any

import pytest

from loopkit.lessons.capstone.exercise import as_code, make
from loopkit.primm.exercises.checking import Check, Result, run_check

MOST_EXCHANGES_LISTED = 8


def as_pytest(run_agent: Callable[..., Any], seed: int | None = None) -> Callable[[Check], None]:
    """One test for each scenario, always on the simulator. With no seed, the values change on each run."""
    names = [
        "-".join([f"{number:02}", *re.findall(r"\w+", check.title.lower())])
        for number, check in enumerate(make.checks, start=1)
    ]

    @pytest.mark.parametrize("scenario", make.checks, ids=names)
    def test(scenario: Check) -> None:
        chosen = random.randrange(10_000) if seed is None else seed
        result = run_check(scenario, as_code(run_agent), chosen)
        if result.status != "passed":
            pytest.fail(_as_text(result, chosen), pytrace=False)

    return test


def _as_text(result: Result, seed: int) -> str:
    parts = [result.message]
    if result.compared:
        expected, got = pformat(result.compared["expected"]), pformat(result.compared["got"])
        parts += [f"Expected: {expected}\nYours:    {got}"]
    requests = [
        f"Request {number}: {exchange.status or 'dropped'} {exchange.stop_reason or exchange.error}"
        for number, exchange in enumerate(result.exchanges, start=1)
    ]
    parts += [result.traceback, result.printed.rstrip(), "\n".join(requests[-MOST_EXCHANGES_LISTED:])]
    parts += [f"Taught in {result.check.notebook}.ipynb. To get the same values again, pass seed={seed}."]
    return "\n\n".join(filter(None, parts))
