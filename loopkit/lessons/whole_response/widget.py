import json
from functools import cache

from anthropic.types import Message

from loopkit.kit import DEFAULT_MODEL, View, code, columns, exchanges, explore, note, simulate, slider, stack

ROOMY = 40


@cache
def listings(max_tokens: int) -> dict[str, list[str]]:
    """One reply, as the lines of its JSON and as the lines of Python that read it."""
    client = simulate()
    reply = client.messages.create(
        model=DEFAULT_MODEL,
        max_tokens=max_tokens,
        messages=[{"role": "user", "content": "Count from 1 to 10"}],
    )
    return {
        "The JSON that arrived": json.dumps(exchanges(client)[-1].response, indent=2).splitlines(),
        "The object that you get": attributes(reply),
    }


def attributes(reply: Message) -> list[str]:
    values = {
        "content": reply.content,
        "stop_reason": reply.stop_reason,
        "stop_details": reply.stop_details,
        "usage.input_tokens": reply.usage.input_tokens,
        "usage.output_tokens": reply.usage.output_tokens,
    }
    return [line for name, value in values.items() for line in (f">>> reply.{name}", repr(value))]


def response_under_limit(max_tokens: int) -> View:
    shown, roomy = listings(max_tokens), listings(ROOMY)
    changed = {
        title: [number for number, line in enumerate(lines) if line != roomy[title][number]]
        for title, lines in shown.items()
    }
    return stack(
        note("The simulated reply was cut off. The marked lines differ from the full one.", "warn")
        if any(changed.values())
        else note("The simulated reply fits, and no field depends on the limit.", "good"),
        columns({title: code("\n".join(lines), changed[title]) for title, lines in shown.items()}),
    )


def investigate() -> None:
    explore(response_under_limit, max_tokens=slider("max_tokens", 1, ROOMY, 32))
