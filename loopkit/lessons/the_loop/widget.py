import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from textwrap import shorten

from loopkit.kit import (
    Json,
    Span,
    View,
    choice,
    code,
    explore,
    note,
    slider,
    stack,
    table,
    timeline,
)
from loopkit.lessons.the_loop.stepping import Action, Step, step_through

QUESTIONS = {
    "three rounds": "When does the depot for order A-104 close?",
    "one round": "Who placed order A-104?",
    "no tools": "Hello",
}
ACTORS = MODEL, LOOP, TOOLS = "The model", "Your loop", "Your tools"
MOST_MESSAGES = 8


@dataclass(frozen=True)
class Wording:
    actor: str
    label: str
    caption: str


WORDINGS: dict[Action, Wording] = {
    "start": Wording(LOOP, "start", "The list starts with the question. Nothing has been sent yet."),
    "request": Wording(
        MODEL,
        "reply {requests}",
        "The model reads the whole list in request {requests}, and stops with `{stop_reason}`.",
    ),
    "decide": Wording(LOOP, "decide", "Your loop decides what to do after `{stop_reason}`."),
    "run": Wording(TOOLS, "run", "Your tool returns “{results}”. The model has not read that yet."),
    "store": Wording(LOOP, "store", "Your loop adds to the list."),
    "end": Wording(LOOP, "end", "Requests sent: {requests}."),
}


def loop_at(agent: Callable[..., object], longest: int, step: int, question: str, max_calls: int) -> View:
    run, ending = step_through(agent, question, max_calls)
    so_far = run[:step]
    now = so_far[-1]
    caption = f"Step {len(so_far)} of {len(run)}. {filled(WORDINGS[now.action].caption, now)}"
    if step < len(run):
        headline = note(caption)
    elif isinstance(ending, Exception):
        headline = note(f"{caption} The run failed: `{ending!r}`", "bad")
    else:
        headline = note(f"{caption} The run returns its answer.", "good")
    source = code(inspect.getsource(agent).rstrip(), now.lines)
    return stack(who_acted(so_far, longest), headline, source, the_list(now.messages))


def filled(text: str, step: Step) -> str:
    return text.format(requests=step.requests, stop_reason=step.stop_reason, results="; ".join(step.results))


def who_acted(run: list[Step], longest: int) -> View:
    lanes: dict[str, list[Span]] = {actor: [] for actor in ACTORS}
    for place, step in enumerate(run):
        wording = WORDINGS[step.action]
        lanes[wording.actor].append(Span(place, 1, filled(wording.label, step), ACTORS.index(wording.actor)))
    return timeline(lanes, unit="steps", scale=longest)


def the_list(messages: list[Json]) -> View:
    """One column for each message, so that the list fits on the screen below the code."""
    shown = list(enumerate(messages))[-MOST_MESSAGES:]
    headers = [f"{index} {message['role']}" for index, message in shown]
    return table(["The list", *headers], [["(simulated)", *(summary(message) for _, message in shown)]])


def summary(message: Json) -> str:
    """An edited loop can put anything at all in a message."""
    content = message.get("content")
    blocks = [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []
    if calls := [str(block.get("name")) for block in blocks if block.get("type") == "tool_use"]:
        return ", ".join(calls)
    if any(block.get("type") == "tool_result" for block in blocks):
        return "result"
    text = " ".join(str(block.get("text", "")) for block in blocks) or str(content)
    return shorten(text, 24, placeholder=" …")


def investigate(agent: Callable[..., object]) -> None:
    most_requests = 6
    longest = max(len(step_through(agent, question, most_requests)[0]) for question in QUESTIONS.values())
    explore(
        partial(loop_at, agent, longest),
        step=slider("Step", 1, longest, 1),
        question=choice("The question needs", QUESTIONS),
        max_calls=slider("max_calls", 1, most_requests, most_requests),
    )
