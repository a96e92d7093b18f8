"""Ten times the messages should take about ten times the time and memory. Every text is new to the caches."""

import itertools
import json
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from measuring import Row, history, seconds

from loopkit import MODEL, diagnose, transcript
from loopkit.client.log import Exchange
from loopkit.lessons.toolbox import WEATHER_TOOL
from loopkit.simulator.api import Simulator

MOST_GROWTH = 15
salts = itertools.count()


def body(length: int) -> bytes:
    messages = history(length, f" {next(salts)}")
    return json.dumps(
        {"model": MODEL, "max_tokens": 200, "tools": [WEATHER_TOOL], "messages": messages}
    ).encode()


def simulate(sent: bytes) -> None:
    assert Simulator().handle("POST", "/v1/messages", {}, sent).status == 200


SUBJECTS: dict[str, Callable[[bytes], object]] = {
    "Simulator": simulate,
    "Doctor": lambda sent: diagnose(json.loads(sent)),
    "Transcript view": lambda sent: transcript([Exchange(sent, b"{}", 200)]),
}


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def rows() -> Iterator[Row]:
    for name, subject in SUBJECTS.items():
        short, long = (median(seconds(partial(subject, body(n))) for _ in range(21)) for n in (200, 2000))
        small, large = (median(peak_bytes(partial(subject, body(n))) for _ in range(3)) for n in (200, 2000))
        measured = (
            f"{short * 1000:.1f} to {long * 1000:.1f} ms ({long / short:.1f}×); "
            f"{small / 1e6:.2f} to {large / 1e6:.2f} MB ({large / small:.1f}×)"
        )
        is_met = max(long / short, large / small) <= MOST_GROWTH
        yield Row(f"{name}, from 200 to 2,000 messages", measured, f"linear: at most {MOST_GROWTH}×", is_met)
