import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str
    is_met: bool


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(rounds: int, *sides: Callable[[], object]) -> list[float]:
    """Each side's median. They are timed alternately, so that load on the machine affects both."""
    times = [[seconds(side) for side in sides] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def under(what: str, taken: float, limit: float) -> Row:
    return Row(what, f"{taken * 1000:,.0f} ms", f"under {limit * 1000:,.0f} ms", taken < limit)


def history(length: int, salt: object = "") -> list[Any]:
    """Finished tool rounds, then a new question. A new `salt` gives texts that no cache has seen."""
    messages: list[Any] = []
    for turn in range(length // 4):
        call = {
            "type": "tool_use",
            "id": f"toolu_{turn}",
            "name": "get_weather",
            "input": {"city": f"Town {turn}{salt}"},
        }
        result = {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": f"{turn % 30}C and cloudy{salt}",
        }
        messages += [
            {"role": "user", "content": f"What is the weather in Town {turn}{salt}?"},
            {"role": "assistant", "content": [{"type": "text", "text": "Let me check."}, call]},
            {"role": "user", "content": [result]},
            {"role": "assistant", "content": f"It is {turn % 30}C and cloudy in Town {turn}{salt}."},
        ]
    return [*messages, {"role": "user", "content": f"What is the weather in Oslo{salt}?"}]
