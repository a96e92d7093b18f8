import json

from anthropic import BadRequestError

from loopkit.kit import (
    DEFAULT_MODEL,
    View,
    code,
    columns,
    exchanges,
    explore,
    note,
    scenarios,
    simulate,
    stack,
    text,
    toggle,
)
from loopkit.lessons.toolbox import text_of

DRAFT = "Dear Ada,\nOur WEEKEND rates:\nSingle 80\nDouble 120\nEND\nKind regards,\nThe front desk"


def kept_and_lost(one: str, other: str, reverse: bool) -> View:
    typed = (other, one) if reverse else (one, other)
    markers = [marker.replace("\\n", "\n") for marker in typed if marker]
    sent = code(f"stop_sequences={json.dumps(markers, ensure_ascii=False)}")
    client = simulate(scenarios.say(DRAFT))
    try:
        reply = client.messages.create(
            model=DEFAULT_MODEL,
            max_tokens=200,
            stop_sequences=markers,
            messages=[{"role": "user", "content": "Send Ada the room prices."}],
        )
    except BadRequestError:
        return stack(sent, note(f"A 400: `{exchanges(client)[-1].error}`", "bad"))
    kept = text_of(reply)
    lost = DRAFT.removeprefix(kept)
    return stack(
        sent,
        note(f"The stop reason is `{reply.stop_reason}`. The matched marker is `{reply.stop_sequence!r}`."),
        columns({"You get": code(kept or "(nothing)"), "You never see": code(lost or "(nothing)")}),
    )


def investigate() -> None:
    explore(
        kept_and_lost,
        one=text("One marker", "regards"),
        other=text("Another", "Double"),
        reverse=toggle("Reverse the list"),
    )
