import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from loopkit.kit import Span, View, choice, code, columns, explore, note, slider, stack, timeline, transcript
from loopkit.lessons.the_loop.stepping import Step, step_through

QUESTIONS = {
    "three rounds": "When does the depot for order A-104 close?",
    "one round": "Who placed order A-104?",
    "no tools": "Hello",
}
LONGEST_RUN = 20
ACTORS = MODEL, LOOP, TOOLS = "The model", "Your loop", "Your tools"


@dataclass(frozen=True)
class Move:
    actor: str
    label: str
    caption: str


# A line makes the first move whose key it contains. Other lines are stepped over.
MOVES = {
    "messages.create": Move(
        MODEL,
        "call {requests}",
        "Request {requests} carries the tools and the whole list below. The model reads it from the top, "
        "and its reply stops with `{stop_reason}`.",
    ),
    "messages = ": Move(LOOP, "start", "The list starts with the question. Nothing has been sent yet."),
    '"assistant"': Move(LOOP, "store", "The reply joins the list, every block as it arrived."),
    '"end_turn"': Move(LOOP, "check", "Only `end_turn` means finished. This reply has `{stop_reason}`."),
    "return ": Move(LOOP, "return", "The model has ended its turn, so its text is the answer."),
    "raise ": Move(LOOP, "raise", "There is no answer to return."),
    "results = ": Move(TOOLS, "run", "Your function gives “{results}”. The model knows nothing of it yet."),
    '"user"': Move(LOOP, "store", "The result joins the list as a user message. Back to the top."),
}


def loop_at(agent: Callable[..., object], step: int, question: str, max_calls: int) -> View:
    source = inspect.getsource(agent).rstrip()
    lines = source.split("\n")
    every_line, ending = step_through(agent, question, max_calls)
    run = [(each, move) for each in every_line if (move := move_of(lines[each.line]))]
    so_far = run[:step]
    if not so_far:
        return note(f"There is no step of `agent` to show. It gave: {ending!r}", "warn")
    now, move = so_far[-1]
    caption = f"Step {len(so_far)} of {len(run)}. {move.actor}: {filled(move.caption, now)}"
    if step < len(run):
        headline = note(f"{caption}\n\nNext to act: {run[step][1].actor.lower()}.")
    elif isinstance(ending, Exception):
        headline = note(f"{caption}\n\nThe run has failed: `{ending!r}`", "bad")
    else:
        headline = note(f"{caption}\n\nThe run is over. Model calls: {now.requests}.", "good")
    return stack(
        who_acted(so_far),
        code(source, [now.line]),
        headline,
        columns({f"`messages` holds {len(now.messages)} (simulated)": transcript(now.messages)}),
    )


def move_of(line: str) -> Move | None:
    return next((move for key, move in MOVES.items() if key in line), None)


def filled(text: str, step: Step) -> str:
    results = "; ".join(str(result.get("content")) for result in step.results if isinstance(result, dict))
    return text.format(requests=step.requests, stop_reason=step.stop_reason, results=results)


def who_acted(run: list[tuple[Step, Move]]) -> View:
    lanes: dict[str, list[Span]] = {actor: [] for actor in ACTORS}
    for place, (step, move) in enumerate(run):
        lanes[move.actor].append(Span(place, 1, filled(move.label, step), ACTORS.index(move.actor)))
    return timeline(lanes, unit="steps", scale=LONGEST_RUN)


def investigate(agent: Callable[..., object]) -> None:
    explore(
        partial(loop_at, agent),
        step=slider("Step", 1, LONGEST_RUN, 1),
        question=choice("The question needs", QUESTIONS),
        max_calls=slider("max_calls", 1, 6, 6),
    )
