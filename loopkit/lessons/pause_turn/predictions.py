from anthropic.types import Message, MessageParam

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Server tools": DOCS + "agents-and-tools/tool-use/server-tools"}


def follow_up_that_resumed(seen: Observation) -> str | None:
    """A reply has carried on if it opens with the result that the paused one lacked."""
    resumed: list[str] = [
        name
        for name, exchange in zip(seen.value, seen.exchanges, strict=True)
        if any(
            block["type"] == "web_search_tool_result" for block in exchange.response.get("content", [])[:1]
        )
    ]
    return resumed[0] if len(resumed) == 1 else None


first_prediction = PredictionSpec(
    question="Which follow-up carries on from where the reply paused?",
    options={
        "The paused turn, then an empty result": "result",
        "The paused turn, then a “Go on” message": "nudge",
        "The question again, with more `max_tokens`": "again",
        "The paused turn, with nothing after it": "alone",
    },
    topic="13.1",
    rests_on=["API", "staged"],
    judge=follow_up_that_resumed,
    explanation=(
        "The open call is the server's own, so you have nothing to answer. Send the paused turn back "
        "exactly as it came, as the last message. The server runs the open search, and its next reply "
        "starts with that result. No search is done twice.\n\n"
        "Under `tool_use` the model is waiting for your code. Under `pause_turn` all that is missing "
        "is another request."
    ),
    misconceptions={
        "result": "You owe a result for each `tool_use` block. This one is a `server_tool_use` block.",
        "nudge": "A user need not speak last. Your message ends the turn with its search still open.",
        "again": "The cap is on rounds, not tokens. You pay for the same searches, and pause again.",
    },
    sources=SOURCES,
)


def what_resumes(paused: Message) -> list[MessageParam]:
    """The first prediction's answer, which the second one's cell needs and must not show."""
    return [{"role": "assistant", "content": paused.content}]


def fate_of_the_name(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    if last.status == 400:
        return "rejected"
    if last.stop_reason != "end_turn":
        return None
    return "kept" if "Ada" in seen.value else "lost"


second_prediction = PredictionSpec(
    question="The follow-up is a new list that opens with the third question. You get:",
    options={
        "A 200, and the answer has the name": "kept",
        "A 200, and the answer lacks the name": "lost",
        "A 400, as the earlier turns are missing": "rejected",
    },
    topic="13.2",
    rests_on=["API", "staged"],
    judge=fate_of_the_name,
    explanation=(
        "The API is as stateless during a pause as at any other time. It can resume only because the paused "
        "turn holds every search and result. The name was in the four messages that you left out, and "
        "nothing warns you.\n\n"
        "Append to the list that you already have. In a new cell, send `[*earlier, *follow_up]`, "
        "and the name is back."
    ),
    misconceptions={
        "kept": "That would need the server to hold the chat while it waits. It holds nothing.",
        "rejected": "The API never compares a request with an earlier one. This list is valid by itself.",
    },
    differs=(
        "It rebuilds the list from the question and the paused turn. That loses the rest of the chat, "
        "and loses the first paused turn when there is a second."
    ),
    sources=SOURCES,
)


CARDS = [
    Card(
        ["13.1", "review.4"],
        "A reply stops with `pause_turn` and ends on an open search. What do you send next?",
        "The history plus that reply, with the same tools. Add no result and no message of your own.",
    ),
    Card(
        ["13.2", "review.4"],
        "After a pause the agent finishes its research, but has forgotten the rest of the chat. Why?",
        "The loop rebuilt the list from the question and the paused turn. "
        "A pause keeps nothing on the server, so append.",
    ),
    Card(
        ["13.1", "review.6"],
        "One reply holds a `server_tool_use` with its result, and a `tool_use`. Which do you answer?",
        "Only the `tool_use`. The API ran the other. Both go back in the assistant turn.",
    ),
]
