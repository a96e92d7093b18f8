from anthropic import APIError

from loopkit.kit import (
    DEFAULT_MODEL,
    Span,
    View,
    choice,
    exchanges,
    explore,
    note,
    scenarios,
    simulate,
    slider,
    stack,
    timeline,
)

OUTCOMES = {
    "an answer": scenarios.normal(),
    "a refusal": scenarios.refusal(),
    "a 400": scenarios.bad_request(),
    "a 429, retry after 3 s": scenarios.rate_limit(retry_after=3),
    "a 529": scenarios.overloaded(),
    "a dropped connection": scenarios.dropped_connection(),
}


def one_create(first: str, second: str, later: str, max_retries: int) -> View:
    client = simulate(OUTCOMES[first], OUTCOMES[second], then=OUTCOMES[later])
    try:
        reply = client.with_options(max_retries=max_retries).messages.create(
            model=DEFAULT_MODEL, max_tokens=100, messages=[{"role": "user", "content": "Hello"}]
        )
    except APIError as error:
        ending = note(f"`create` raises. Your `except` gets `{type(error).__name__}`.", "bad")
    else:
        ending = note(
            f"`create` returns. Your branch on the stop reason gets `{reply.stop_reason}`.",
            "good" if reply.stop_reason == "end_turn" else "warn",
        )

    lanes = {}
    clock = 0.0
    for number, exchange in enumerate(exchanges(client), start=1):
        wait = exchange.waited
        spans = [Span(clock, wait, f"{wait:.1f} s")] if wait else []
        lanes[f"Request {number}: {exchange.status or 'dropped'}"] = spans
        clock += wait
    return stack(
        ending,
        f"Staged requests: {len(lanes)}. Each bar is the wait that the SDK chose before its next attempt.",
        timeline(lanes, scale=6),
    )


def investigate() -> None:
    explore(
        one_create,
        first=choice("Request 1 gets", list(OUTCOMES), "a 529"),
        second=choice("Request 2 gets", list(OUTCOMES), "a 429, retry after 3 s"),
        later=choice("Later ones get", list(OUTCOMES), "an answer"),
        max_retries=slider("max_retries", 0, 5, 2),
    )
