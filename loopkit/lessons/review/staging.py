"""The scenes of the questions, kept out of the cells where they would give an answer away."""

from anthropic.types import Message, MessageParam

from loopkit.kit import (
    DEFAULT_MODEL,
    Json,
    Scenario,
    blocks_of,
    call,
    normal,
    quiet_end_turn,
    refusal,
    say,
    simulate,
)

LOOKUP = call("get_order", order_id="A-104")
RUNS = [
    [say(LOOKUP), say("Your refund is on its way. Case closed.")],
    [say(LOOKUP), say("One more check.", LOOKUP), say("It is too late for a refund, I am afraid.")],
    [say(LOOKUP), say(LOOKUP), say("I want this case closed too.", LOOKUP), say("Refunded. Case closed.")],
]


def finished_runs() -> list[list[Message]]:
    """The replies of three runs. Each list ends with that run's answer."""
    client = simulate(*(scenario for run in RUNS for scenario in run))
    question: list[MessageParam] = [{"role": "user", "content": "Refund order A-104."}]
    return [
        [client.messages.create(model=DEFAULT_MODEL, max_tokens=200, messages=question) for _ in run]
        for run in RUNS
    ]


def _quiet_after_trailing_text(request: Json) -> Json:
    kinds = [block["type"] for block in blocks_of(request["messages"][-1])]
    return (quiet_end_turn() if "tool_result" in kinds and kinds[-1] == "text" else normal()).respond(request)


production_model = Scenario("quiet_after_trailing_text", _quiet_after_trailing_text)
nightly_replies = (say("Invoice 1: 40 euros."), refusal(), say("Invoice 3: 75 euros."), refusal())
