from loopkit.kit import Card, Observation, PredictionSpec, blocks_of
from loopkit.lessons.parallel_calls.predictions import SOURCES


def calls_in_each_reply(seen: Observation) -> tuple[int, ...]:
    replies = [exchange.response for exchange in seen.exchanges if exchange.status == 200]
    return tuple(len(blocks_of(reply, "tool_use")) for reply in replies)


def number_of_records(seen: Observation) -> int | str:
    return "rejected" if seen.exchanges[-1].status == 400 else calls_in_each_reply(seen)[-1]


flag_in_an_extraction = PredictionSpec(
    question="The note names two orders. Without the flag, you get two records. With it, you get:",
    options={
        "One of the two records": 1,
        "Both records, in their order": 2,
        "A 400 about the flag": "rejected",
    },
    topic="11.1",
    rests_on=["API"],
    judge=number_of_records,
    explanation=(
        "The API never runs your tools, so it cannot run them in order. The flag limits what the model may "
        "write: at most one call under `auto`, and exactly one under `any` or `tool`.\n\n"
        "An extraction sends only one request, so the second complaint is lost, and nothing tells you."
    ),
    misconceptions={
        2: "The flag does not change how calls run. It forbids a second call in the reply.",
        "rejected": "The flag is valid with `auto`, `any` and `tool`.",
    },
    sources=SOURCES,
)

flag_in_a_loop = PredictionSpec(
    question="The question needs three lookups. The first two replies hold:",
    options={
        "One call, then one call": (1, 1),
        "One call, then two calls": (1, 2),
        "One call, then no call": (1, 0),
        "Three calls, then no call": (3, 0),
    },
    topic="11.2",
    rests_on=["API"],
    judge=calls_in_each_reply,
    explanation=(
        "The flag is part of `tool_choice`. When the loop replaced `choice` to stop forcing, it also "
        "removed the flag. So the model could send a batch again.\n\n"
        "If you depend on the flag, send it with every request."
    ),
    misconceptions={
        (1, 1): "The API keeps no setting between requests, and request 2 has no flag.",
        (1, 0): "The model still sees that two cities have no result, and `auto` lets it ask for them.",
        (3, 0): "Request 1 has the flag, so its reply can hold only one call.",
    },
    evidence="Without the flag a batch is allowed, not required. A real model may still make one call.",
    sources=SOURCES,
)


CARDS = [
    Card(
        ["11.1"],
        "With `disable_parallel_tool_use` inside `tool_choice`, how many calls can a reply hold?",
        "At most one under `auto`. Exactly one under `any` or a named tool.",
    ),
    Card(
        ["11.2"],
        "Two tools must never run at the same time. What are your two options, and which is cheaper?",
        "Run each batch in order yourself, with no extra request. Or send `disable_parallel_tool_use` with "
        "every request, which costs a request for each call.",
    ),
]
