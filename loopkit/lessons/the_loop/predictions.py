from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Handle tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}


def ending_and_tool_runs(seen: Observation) -> tuple[str, int] | None:
    if seen.error and not isinstance(seen.error, RuntimeError):
        return None
    return "raises" if seen.error else "answers", len(seen.value)


cap_of_one = PredictionSpec(
    question="With `max_calls=1` and a question that needs one lookup, `agent`:",
    options={
        "Raises, and the tool never ran": ("raises", 0),
        "Raises, and the tool ran once": ("raises", 1),
        "Answers, and the tool ran once": ("answers", 1),
        "Answers, and the tool never ran": ("answers", 0),
    },
    topic="07.1",
    rests_on=["API"],
    judge=ending_and_tool_runs,
    explanation=(
        "The only request allowed was used to ask for the tool. The loop then ran the tool and stored its "
        "result. The model could read that result only in another request, so there was no answer.\n\n"
        "A failed run may still have had effects. If this tool sent emails, one would have been sent."
    ),
    misconceptions={
        ("raises", 0): "The cap is tested before the next pass. By then, this pass has run its tools.",
        ("answers", 1): "The cap counts requests. The model needs a request to write an answer.",
        ("answers", 0): "`max_calls` is never sent, so the model does not know that it has only one request.",
    },
    sources=SOURCES,
)


def requests_until_the_answer(seen: Observation) -> int | None:
    stop_reasons = [exchange.stop_reason for exchange in seen.exchanges if exchange.status == 200]
    return len(stop_reasons) if stop_reasons[-1] == "end_turn" else None


chain_of_three = PredictionSpec(
    question="Each of three lookups needs the result of the one before. The run takes:",
    options={"2 requests": 2, "3 requests": 3, "4 requests": 4, "6 requests": 6},
    topic="07.2",
    rests_on=["API"],
    judge=requests_until_the_answer,
    explanation=(
        "Requests 2 and 3 each do two jobs: they deliver one result, and their reply holds the next call. "
        "Only the last reply holds no call. So N rounds take N + 1 requests.\n\n"
        "Use that count to estimate time and cost, and set the cap well above it."
    ),
    misconceptions={
        2: "The model cannot make all three calls at once. It learns each id from the previous result.",
        3: "Three replies hold the three calls. Reading the last result and answering takes one more.",
        6: "The request that delivers one result also gets the next call, so the lookups share requests.",
    },
    sources=SOURCES,
)


CARDS = [
    Card(
        ["07.1"],
        "A reply stops with `tool_use`. What do you send next?",
        "The history, that whole reply, and one user message with a result for each call. "
        "Your code runs the tools.",
    ),
    Card(
        ["07.1"],
        "The cap is one request. You ask the agent to send an email, and it raises. Was the email sent?",
        "Probably. The tool ran after request 1. The cap stopped only the request that would have delivered "
        "its result.",
    ),
    Card(
        ["07.2"],
        "A question needs three lookups, and each depends on the one before. How many requests is that?",
        "Four. Each of the first three replies holds one call, and the fourth holds the answer.",
    ),
]
