from functools import cache

from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    code,
    details,
    explore,
    inline,
    note,
    simulate,
    slider,
    stack,
    table,
)
from loopkit.lessons.toolbox import text_of

HIGHEST_LIMIT = 40


@cache
def reply_under(max_tokens: int) -> Message:
    return simulate().messages.create(
        model=DEFAULT_MODEL,
        max_tokens=max_tokens,
        messages=[{"role": "user", "content": "Count from 1 to 10"}],
    )


def fields(reply: Message) -> dict[str, object]:
    return {
        "The text in `content`": text_of(reply),
        "`stop_reason`": reply.stop_reason,
        "`stop_details`": reply.stop_details,
        "`usage.input_tokens`": reply.usage.input_tokens,
        "`usage.output_tokens`": reply.usage.output_tokens,
    }


def response_under_limit(max_tokens: int) -> View:
    shown, complete = fields(reply_under(max_tokens)), fields(reply_under(HIGHEST_LIMIT))
    changed = [row for row, name in enumerate(shown) if shown[name] != complete[name]]
    return stack(
        note("The simulated reply was cut off. The marked rows differ from the complete reply.", "warn")
        if changed
        else note("The simulated reply is complete. No field depends on the limit.", "good"),
        table(["Field", "Value"], [(inline(name), repr(value)) for name, value in shown.items()], changed),
        details("The whole response as JSON", code(reply_under(max_tokens).to_dict())),
    )


def investigate() -> None:
    explore(response_under_limit, max_tokens=slider("max_tokens", 1, HIGHEST_LIMIT, 36))
