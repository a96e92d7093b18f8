from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice

from anthropic.types import Message

from loopkit.kit import DEFAULT_MODEL, View, bars, choice, explore, note, simulate, slider, stack
from loopkit.lessons.refusals.staging import TICKETS, help_desk
from loopkit.lessons.toolbox import text_of

BATCH = 50
KINDS = ["summary", "fragment", "sent to review", "blank"]


CHECKS: dict[str, Callable[[Message], bool]] = {
    "that nothing was raised": lambda reply: True,
    "that there is some text": lambda reply: bool(text_of(reply)),
    "the stop reason": lambda reply: reply.stop_reason == "end_turn",
}


@cache
def replies() -> list[Message]:
    """One for each ticket. A batch repeats the tickets, and the same ticket always gets the same reply."""
    desk = simulate(then=help_desk)
    return [
        desk.messages.create(
            model=DEFAULT_MODEL, max_tokens=200, messages=[{"role": "user", "content": text}]
        )
        for text in TICKETS.values()
    ]


def kind_of(reply: Message) -> str:
    return "summary" if reply.stop_reason == "end_turn" else "fragment" if text_of(reply) else "blank"


def nightly_batch(refusals: int, passes: Callable[[Message], bool]) -> View:
    refused = cycle(reply for reply in replies() if reply.stop_reason == "refusal")
    answered = cycle(reply for reply in replies() if reply.stop_reason != "refusal")
    batch = [*islice(refused, refusals), *islice(answered, BATCH - refusals)]
    held = Counter(kind_of(reply) if passes(reply) else "sent to review" for reply in batch)
    saved = BATCH - held["sent to review"]
    spoiled = saved - held["summary"]
    believed = Counter({"summary": saved, "sent to review": BATCH - saved})
    rows = {"The dashboard says": believed, "The records hold": held}
    return stack(
        note(
            f"The dashboard shows {saved / BATCH:.0%} done. Usable records: {held['summary']}. "
            f"Bad records that were not noticed: {spoiled}. (Staged.)",
            "bad" if spoiled else "good",
        ),
        bars({label: [counts[kind] for kind in KINDS] for label, counts in rows.items()}, KINDS, "tickets"),
    )


def investigate() -> None:
    explore(nightly_batch, refusals=slider("Refused", 0, 30, 6), passes=choice("The job checks", CHECKS))
