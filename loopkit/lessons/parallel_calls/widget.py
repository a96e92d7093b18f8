from collections.abc import Callable
from itertools import accumulate

from loopkit.kit import (
    DEFAULT_MODEL,
    Span,
    View,
    columns,
    exchanges,
    explore,
    note,
    simulate,
    slider,
    stack,
    timeline,
)
from loopkit.lessons.parallel_calls import solution as concurrent_loop
from loopkit.lessons.the_loop import solution as plain_loop
from loopkit.lessons.toolbox import HANDLERS, WEATHER_TOOL

CITIES = ("Oslo", "Lima", "Accra", "Hanoi", "Perth", "Quito")
MODEL_SECONDS = 1


def weather_question(cities: int) -> str:
    *others, last = CITIES[:cities]
    return f"What is the weather in {', '.join(others)}{' and ' if others else ''}{last}?"


def input_tokens(run_agent: Callable[..., object], cities: int) -> int:
    client = simulate()
    run_agent(client, weather_question(cities), [WEATHER_TOOL], HANDLERS, model=DEFAULT_MODEL, max_tokens=500)
    return sum(exchange.usage["input_tokens"] for exchange in exchanges(client))


def schedule(title: str, starts: list[int], delays: list[int], tokens: int) -> View:
    tools = [Span(start, delay, city, 1) for city, start, delay in zip(CITIES, starts, delays, strict=False)]
    ready = max(span.start + span.length for span in tools)
    lanes = {"Model": [Span(0, MODEL_SECONDS), Span(ready, MODEL_SECONDS)]}
    lanes |= {span.label: [span] for span in tools}
    # Both schedules share the slower one's axis.
    chart = timeline(lanes, scale=sum(delays) + 2 * MODEL_SECONDS)
    return columns({f"{title}: {ready + MODEL_SECONDS:g} s, {tokens:,} input tokens": chart})


def both_schedules(cities: int, first_delay: int, other_delay: int) -> View:
    delays = [first_delay, *[other_delay] * (cities - 1)]
    in_a_row = list(accumulate(delays, initial=MODEL_SECONDS))
    at_once = [MODEL_SECONDS] * cities
    return stack(
        schedule("One after another", in_a_row, delays, input_tokens(plain_loop.run_agent, cities)),
        schedule("All at once", at_once, delays, input_tokens(concurrent_loop.run_agent, cities)),
        note(f"The times are invented: {MODEL_SECONDS} s for a request. Tokens are from two simulated runs."),
    )


def investigate() -> None:
    explore(
        both_schedules,
        cities=slider("Cities", 1, len(CITIES), 3),
        first_delay=slider("Seconds for Oslo", 1, 10, 2),
        other_delay=slider("Seconds for each other city", 1, 5, 2),
    )
