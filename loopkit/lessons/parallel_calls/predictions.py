import re

from loopkit.kit import Card, Exchange, Json, Observation, PredictionSpec
from loopkit.lessons import DOCS
from loopkit.lessons.toolbox import get_weather

SOURCES = {"Parallel tool use": DOCS + "agents-and-tools/tool-use/parallel-tool-use"}


def calls_sent_back(exchange: Exchange) -> list[Json]:
    return [block for block in exchange.messages[1]["content"] if block["type"] == "tool_use"]


def cities_in_the_answer(seen: Observation) -> str | None:
    """Each temperature is taken to be about the city that was named last before it."""
    last = seen.exchanges[-1]
    if last.status != 200:
        return "rejected" if last.status == 400 else None
    answer = " ".join(block.get("text", "") for block in last.response["content"])
    cities = [call["input"]["city"] for call in calls_sent_back(last)]
    names = "|".join(map(re.escape, cities))
    told = dict(reversed(re.findall(rf"({names})(?:(?!{names})\D)*(\d+)", answer)))
    said = [told[city] for city in cities]
    true = [get_weather(city).partition("C")[0] for city in cities]
    return "right" if said == true else "swapped" if said == true[::-1] else None


reversed_results = PredictionSpec(
    question="You return both results, with their correct ids, in reverse order. You get:",
    options={
        "A 200 with the cities swapped": "swapped",
        "A 200 with the cities right": "right",
        "A 400 about the result order": "rejected",
    },
    topic="08.1",
    rests_on=["API"],
    judge=cities_in_the_answer,
    explanation=(
        "A result belongs to the call whose id it carries, wherever it is in the message. So you may "
        "send the results in any order. If the calls do not affect each other, you may also run them all at "
        "once."
    ),
    misconceptions={
        "swapped": "Position is not used to match them. Follow the lines from call to result above.",
        "rejected": "Results must come before any text, but they have no required order among themselves.",
    },
    sources=SOURCES,
)

results_as_completed = PredictionSpec(
    question="The lookup for Oslo is the slower one. After the last line, you have:",
    options={
        "An answer with the cities swapped": "swapped",
        "A 400 about a mismatched id": "rejected",
        "An answer with both cities right": "right",
    },
    needs_overlap=True,
    topic="08.2",
    rests_on=["API"],
    judge=cities_in_the_answer,
    explanation=(
        "Lima's job ended first, so `zip` paired it with Oslo's call. Each id was used once, so the request "
        "was valid, and the model gave a wrong answer with no warning.\n\n"
        "Build each result in the function that runs its call, and pass that function to `pool.map`."
    ),
    misconceptions={
        "right": "`calls` is in the model's order, and `as_completed` is in the order that the jobs end.",
        "rejected": "The API checks that each id has a result. It cannot know what the result should say.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["08.1", "review.3"],
        "A 400 says that `tool_use` ids were found without `tool_result` blocks. What are the usual causes?",
        "Only the first of several calls got a result. Or the run was interrupted after it stored a call, "
        "and before it stored the result.",
    ),
    Card(
        ["08.1", "08.2"],
        "Three tools run at once and finish out of order. What must you get right when you send the results?",
        "Each result needs the id of its own call, and all three go in one message. Their order does not "
        "matter. If you swap two ids, you get a 200 and a wrong answer.",
    ),
]
