from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def edits_that_are_accepted(seen: Observation) -> tuple[bool, ...]:
    return tuple(exchange.status == 200 for exchange in seen.exchanges)


shortening_a_result = PredictionSpec(
    question="You replace the content of one result, and change nothing else. The API accepts this edit for:",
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
        "A thinking block is valid only while the messages before it stay the same. Two thinking blocks "
        "follow the older result, and your edit makes them invalid. No thinking block follows the newest "
        "result, because the model has not answered it yet.\n\n"
        "So shorten a result in the handler, before the model first reads it. If a huge result has already "
        "caused a 400, the model has not read that result. You can then still replace its content, if you "
        "keep its `tool_use_id`."
    ),
    misconceptions={
        (True, False): (
            "The model no longer needs the older result, but the thinking blocks after that result are "
            "valid only while it stays the same."
        ),
        (
            True,
            True,
        ): (
            "Every call still has its result, which is enough on Haiku 4.5. This model also checks that "
            "nothing before a thinking block has changed."
        ),
        (False, False): (
            "A thinking block depends only on what came before it. The newest result came after every "
            "thinking block."
        ),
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
        "Suppose that you keep 8 questions. From question 9 on, each request starts with a different "
        "message, so it matches no cache entry. It writes 8,000 tokens to the cache, at 1.25 times the "
        "normal price. If you keep all 30, the requests are longer. But nearly all of their input is read "
        "from the cache, at a tenth of the normal price.\n\n"
        "After each trim, the history must be written to the cache again. So trim rarely, and remove many "
        "messages each time."
    ),
    misconceptions={
        0.25: (
            "With 8 questions, the last request has about a quarter as many tokens. But none of those "
            "tokens is read from the cache."
        ),
        0.5: "That is right with caching off, where every token has the same price.",
        1: (
            "The messages that you keep were cached only as part of a prefix. You removed the start of that "
            "prefix, so no entry matches."
        ),
    },
    sources={"Prompt caching": DOCS + "build-with-claude/prompt-caching"},
)


CARDS = [
    Card(
        ["long-runs.1"],
        "A tool can return a very large result. When do you shorten it, and why then?",
        "In the handler, before the model reads it. If you edit the result later, the cache no longer "
        "matches, and the thinking blocks after that result become invalid.",
    ),
    Card(
        ["long-runs.1"],
        "Why can the last reply's `usage` not tell you whether the next request fits?",
        "It does not include the results and the question that you added after that reply. Use "
        "`messages.count_tokens`.",
    ),
    Card(
        ["long-runs.2"],
        "You drop the oldest question before every request, and the bill rises. Why?",
        "Each request has a new prefix, so it writes to the cache and never reads from it. Trim rarely, and "
        "remove many messages each time.",
    ),
]
