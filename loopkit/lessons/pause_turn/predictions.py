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


follow_up_to_a_pause = PredictionSpec(
    question="Which follow-up continues from where the reply paused?",
    options={
        "The paused reply, then an empty result": "result",
        "The paused reply, then a “Go on” message": "go_on",
        "The question again, with more `max_tokens`": "again",
        "The paused reply, with nothing after it": "alone",
    },
    topic="13.1",
    rests_on=["API", "staged"],
    judge=follow_up_that_resumed,
    explanation=(
        "The unfinished search is the server's own call, so you have nothing to answer. Send the paused "
        "reply back unchanged, as the last message. The server runs that search, and its next reply starts "
        "with the result. No search runs twice."
    ),
    misconceptions={
        "result": "You send results for `tool_use` blocks only. This is a `server_tool_use` block.",
        "go_on": "The API rejects a user message here, because the search before it still has no result.",
        "again": "The cap counts rounds, not tokens. You pay for the same searches, and it pauses again.",
    },
    sources=SOURCES,
)


def fate_of_the_name(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    if last.status == 400:
        return "rejected"
    if last.stop_reason != "end_turn":
        return None
    return "kept" if "Ada" in seen.value else "lost"


new_list_after_a_pause = PredictionSpec(
    question="The follow-up is a new list that opens with the third question. You get:",
    options={
        "A 200, and the answer has the name": "kept",
        "A 200, and the answer lacks the name": "lost",
        "A 400, as the earlier messages are missing": "rejected",
    },
    topic="13.2",
    rests_on=["API", "staged"],
    judge=fate_of_the_name,
    explanation=(
        "The API does not keep the conversation during a pause. It can resume only because the paused reply "
        "holds every search and result. The name was in the messages that you left out, and nothing warns "
        "you.\n\n"
        "Append to the list that you already have. Send `[*earlier, *follow_up]`, and the name is back."
    ),
    misconceptions={
        "kept": "The server would have to keep the chat during the pause, and it does not.",
        "rejected": "The API never compares a request with an earlier one. This list is valid by itself.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["13.1", "review.4"],
        "A reply stops with `pause_turn` and ends with an unfinished search. What do you send next?",
        "The history plus that reply, with the same tools. Add no result and no message of your own.",
    ),
    Card(
        ["13.2", "review.4"],
        "After a pause the agent finishes its research, but has forgotten the rest of the chat. Why?",
        "The loop rebuilt the list from the question and the paused reply. "
        "The server does not keep the chat, so append.",
    ),
    Card(
        ["13.1", "review.6"],
        "One reply holds a `server_tool_use` with its result, and a `tool_use`. Which do you answer?",
        "Only the `tool_use`. The API ran the other. Both go back in the assistant turn.",
    ),
]
