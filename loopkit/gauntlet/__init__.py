"""Tests a loop of your own: any program from outside, or a `run_agent` function under pytest."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "as_pytest":
        raise AttributeError(name)
    from loopkit.gauntlet.pytest_suite import as_pytest  # It loads the SDK, which the command does not need.

    return as_pytest
