from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def edits_that_are_accepted(seen: Observation) -> tuple[bool, ...]:
    return tuple(exchange.status == 200 for exchange in seen.exchanges)


shortening_a_result = PredictionSpec(
    question="You replace the content of one result, and keep all else. The API accepts this for:",
    options={
        "The older result, but not the newest": (True, False),
        "The newest result, but not the older": (False, True),
        "Each of the two results": (True, True),
        "Neither of the two results": (False, False),
    },
    topic="long-runs.1",
    rests_on=["API"],
    judge=edits_that_are_accepted,
    explanation=(
        "A thinking block is bound to what comes before it. Two thinking blocks follow the older result, and "
        "your edit makes them invalid. None follows the newest result, because the model has not answered it "
        "yet.\n\n"
        "So shorten a result before the model first reads it, in the handler. If a huge result has "
        "already caused a 400, the model has not read it. You can still replace its content. Keep its id."
    ),
    misconceptions={
        (True, False): "The model no longer needs the older result, but its later thinking is bound to it.",
        (
            True,
            True,
        ): "Every call still has its result, which is enough on Haiku 4.5. This model checks more.",
        (False, False): "A signature cannot cover a result that did not exist when the block was written.",
    },
    evidence=(
        "This follows the documentation, and no recording shows it. "
        "Notebook 15 says which models reject an invalid thinking block."
    ),
    sources={"Checks on thinking blocks": DOCS + "build-with-claude/preserved-thinking/prefix-checks"},
)


def cost_of_the_second_chat(seen: Observation) -> float | None:
    costs = [exchange.cost_usd for exchange in seen.exchanges]
    half = len(costs) // 2
    ratio = sum(costs[half:]) / sum(costs[:half])
    return next((option for option in (0.25, 0.5, 1, 3) if 0.75 < ratio / option < 1.3), None)


keeping_the_newest_questions = PredictionSpec(
    question="Caching is on. Compared with keeping all 30 questions, keeping the newest 8 costs about:",
    options={
        "A quarter as much": 0.25,
        "Half as much": 0.5,
        "The same amount": 1,
        "Three times as much": 3,
    },
    topic="long-runs.2",
    rests_on=["API"],
    judge=cost_of_the_second_chat,
    explanation=(
        "From question 9 on, each request starts with a different message, so it matches no cache entry. It "
        "writes 8,000 tokens at 1.25 times the price. The whole chat is longer, but nearly all of it is read "
        "at a tenth of the price.\n\n"
        "Each trim loses the cached history. So trim seldom, and remove a lot each time."
    ),
    misconceptions={
        0.25: "The last request has about a quarter of the tokens. But none of them is read from the cache.",
        0.5: "That is right with caching off, where every token has the same price.",
        1: "The messages that you keep were cached only as part of a prefix. That prefix has lost its start.",
    },
    sources={"Prompt caching": DOCS + "build-with-claude/prompt-caching"},
)


CARDS = [
    Card(
        ["long-runs.1"],
        "A tool can return a very large result. When do you shorten it, and why then?",
        "In the handler, before the model reads it. A later edit loses the cache, and makes the thinking "
        "blocks after it invalid.",
    ),
    Card(
        ["long-runs.1"],
        "Why can the last reply's `usage` not tell you whether the next request fits?",
        "It does not include the results and the question that you added since. Use `messages.count_tokens`.",
    ),
    Card(
        ["long-runs.2"],
        "You drop the oldest question before every request, and the bill rises. Why?",
        "Each request has a new prefix, so it writes the cache and never reads it. Trim seldom, and "
        "remove a lot each time.",
    ),
]
