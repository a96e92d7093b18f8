from typing import Any

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    bars,
    exchanges,
    explore,
    note,
    say,
    simulate,
    slider,
    stack,
    toggle,
)
from loopkit.lessons.caching.widget import COUNTS, SERIES
from loopkit.lessons.long_runs.staging import report

FIRST_SHOWN, REQUESTS, MOST_QUESTIONS = 9, 14, 9


def trimmed_chat(kept: int, caching: bool) -> View:
    client = simulate(then=say("Noted."))
    settings: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if caching else {}
    history: list[Any] = []
    trims = 0
    for number in range(REQUESTS):
        if len(history) > 2 * MOST_QUESTIONS:
            history, trims = history[-2 * kept :], trims + 1
        history.append({"role": "user", "content": report(number)})
        if number >= FIRST_SHOWN - 2:  # One request before the chart is enough to fill the cache.
            client.messages.create(model=DEFAULT_MODEL, max_tokens=100, messages=history, **settings)
        history.append({"role": "assistant", "content": "Noted."})

    shown = list(enumerate(exchanges(client)[1:], start=FIRST_SHOWN))
    rows = {f"Request {number}": [exchange.usage[count] for count in COUNTS] for number, exchange in shown}
    cents = 100 * sum(exchange.cost_usd for _, exchange in shown)
    verdict = f"Trims: {trims}. These {len(rows)} requests cost {cents:.1f} cents on Haiku 4.5."
    return stack(note(verdict), bars(rows, SERIES, "tokens", scale=11_000))


def investigate() -> None:
    explore(
        trimmed_chat,
        kept=slider("Questions kept by a trim", 4, MOST_QUESTIONS, MOST_QUESTIONS),
        caching=toggle("Caching", True),
    )
