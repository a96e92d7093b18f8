import re

from loopkit.kit import Card, Exchange, Json, Observation, PredictionSpec
from loopkit.lessons import DOCS
from loopkit.lessons.toolbox import get_weather

SOURCES = {"Parallel tool use": DOCS + "agents-and-tools/tool-use/parallel-tool-use"}


def calls_sent_back(exchange: Exchange) -> list[Json]:
    return [block for block in exchange.messages[1]["content"] if block["type"] == "tool_use"]


def fate_of_the_open_call(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    if last.status == 200:
        return {"tool_use": "asks again", "end_turn": "answers"}.get(last.stop_reason or "")
    named = tuple(call["id"] in last.error for call in calls_sent_back(last))
    return "second id" if named == (False, True) else "both ids" if named == (True, True) else None


first_prediction = PredictionSpec(
    question="The reply asks about two cities, and you answer only the first. You get:",
    options={
        "A 400 that names the second id": "second id",
        "A 400 that names both of the ids": "both ids",
        "A 200 that asks for Lima again": "asks again",
        "A 200 that covers Oslo alone": "answers",
    },
    topic="08.1",
    rests_on=["API"],
    judge=fate_of_the_open_call,
    explanation=(
        "Every call in an assistant turn needs a result in the turn that follows. The error lists the ids "
        "that have none, which tells you which call your code skipped.\n\n"
        "`next(...)` survives testing because most test questions need one call. Always work through the "
        "whole list. A tool that found nothing, or that you chose not to run, still gets a result saying so."
    ),
    misconceptions={
        "both ids": "The request fails as a whole, but pairs are checked one by one. Oslo's is complete.",
        "asks again": "Nothing queues an open call. The history is checked before the model reads any of it.",
        "answers": "Results are not optional. The request was refused before the model could make do.",
    },
    sources=SOURCES,
)


def cities_in_the_answer(seen: Observation) -> str | None:
    """Each temperature is taken to be about the city that was named last before it."""
    last = seen.exchanges[-1]
    if last.status != 200:
        return "rejected" if "order" in last.error else None
    answer = " ".join(block.get("text", "") for block in last.response["content"])
    cities = [call["input"]["city"] for call in calls_sent_back(last)]
    names = "|".join(map(re.escape, cities))
    told = dict(reversed(re.findall(rf"({names})(?:(?!{names})\D)*(\d+)", answer)))
    said = [told[city] for city in cities]
    true = [get_weather(city).partition("C")[0] for city in cities]
    return "right" if said == true else "swapped" if said == true[::-1] else None


second_prediction = PredictionSpec(
    question="You return both results, with their correct ids, in reverse order. You get:",
    options={
        "A 200 with the cities swapped": "swapped",
        "A 200 with the cities right": "right",
        "A 400 about the result order": "rejected",
    },
    topic="08.2",
    rests_on=["API"],
    judge=cities_in_the_answer,
    explanation=(
        "A result belongs to the call whose id it carries, wherever it stands in the message. So you may "
        "run a batch in any order, or all at once.\n\n"
        "It also means that the id is all the model has to go on. Put Lima's weather under Oslo's id, and "
        "you get a 200 and a confident wrong answer. Attach the id where the tool is run, not afterwards."
    ),
    misconceptions={
        "swapped": "Position plays no part in the pairing. Follow the lines from call to result above.",
        "rejected": "Results must come before any text, but among themselves they have no required order.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["08.1", "review.3"],
        "A 400 says that `tool_use` ids were found without `tool_result` blocks. What are the usual causes?",
        "Only the first of several calls was answered, or a crash or a Cancel came between storing a call "
        "and its result.",
    ),
    Card(
        ["08.2"],
        "Three tools run at once and finish out of order. What must you get right in sending the results?",
        "Each one's `tool_use_id`, and all three in one message. Their order does not matter.",
    ),
]
