from typing import Any

from anthropic import BadRequestError

from loopkit.kit import (
    DEFAULT_MODEL,
    Span,
    View,
    exchanges,
    explore,
    note,
    scenarios,
    simulate,
    slider,
    stack,
    timeline,
)

WINDOW, MOST_HISTORY, MOST_OUTPUT = 1000, 1050, 600
SERIES = ["input", "reply", "a limit", "never written"]
INPUT, REPLY, LIMIT, LOST = range(4)
VERDICTS = {
    "end_turn": "the reply fits under both limits.",
    "max_tokens": "your own limit came first. Increase it.",
    "model_context_window_exceeded": "the window filled first. Send less.",
}


def two_limits(history: int, max_tokens: int) -> View:
    messages: list[Any] = [
        {"role": "user", "content": " ".join(["box"] * history)},
        {"role": "assistant", "content": "Noted."},
        {"role": "user", "content": "Count from 1 to 160"},
    ]
    unlimited = simulate().messages.create(model=DEFAULT_MODEL, max_tokens=4000, messages=messages)
    sent, needed = unlimited.usage.input_tokens, unlimited.usage.output_tokens

    client = simulate(scenarios.small_window(WINDOW))
    try:
        reply = client.messages.create(model=DEFAULT_MODEL, max_tokens=max_tokens, messages=messages)
    except BadRequestError:
        written, verdict = 0, note(f"There is no reply, only a 400: `{exchanges(client)[-1].error}`", "bad")
    else:
        written, reason = reply.usage.output_tokens, str(reply.stop_reason)
        verdict = note(f"`{reason}`: {VERDICTS[reason]}", "good" if reason == "end_turn" else "warn")

    parts = [(0, sent, INPUT), (sent, written, REPLY), (sent + written, needed - written, LOST)]
    lanes = {
        "Staged window": [Span(0, WINDOW, f"{WINDOW:,}", LIMIT)],
        "This request": [Span(start, size, f"{size:,}", series) for start, size, series in parts if size],
        "max_tokens": [Span(sent, max_tokens, str(max_tokens), LIMIT)],
    }
    return stack(verdict, timeline(lanes, SERIES, "tokens", scale=MOST_HISTORY + MOST_OUTPUT + 50))


def investigate() -> None:
    explore(
        two_limits,
        history=slider("Words of history", 50, MOST_HISTORY, 300, step=50),
        max_tokens=slider("max_tokens", 50, MOST_OUTPUT, 300, step=50),
    )
