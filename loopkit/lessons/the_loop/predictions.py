from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

SOURCES = {"Handle tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}


def ending_and_tool_runs(seen: Observation) -> tuple[str, int] | None:
    if seen.error and not isinstance(seen.error, RuntimeError):
        return None
    return "raises" if seen.error else "answers", len(seen.value)


first_prediction = PredictionSpec(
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
        "The only model call allowed came back with `tool_use`. The rest of that pass ran as usual: the "
        "tool did its work and the result joined the list. But only another request could show that result "
        "to the model, and there was none left.\n\n"
        "So even one lookup needs a second call, and a failed run may still have had effects. Had this "
        "tool sent an email, the email would be gone. Raising is right: the caller must be able to tell "
        "this from an answer."
    ),
    misconceptions={
        ("raises", 0): "The cap is tested at the top of the next pass. By then this pass has run its tools.",
        ("answers", 1): "The cap counts model calls, not rounds. An answer takes a model call to write.",
        ("answers", 0): "`max_calls` is never sent. The model cannot know that it has only one chance.",
    },
    sources=SOURCES,
)


def calls_until_the_answer(seen: Observation) -> int | None:
    stop_reasons = [exchange.stop_reason for exchange in seen.exchanges if exchange.status == 200]
    return len(stop_reasons) if stop_reasons[-1] == "end_turn" else None


second_prediction = PredictionSpec(
    question="Three lookups each need the one before. The smallest cap that gets an answer is:",
    options={"2 calls": 2, "3 calls": 3, "4 calls": 4, "6 calls": 6},
    topic="07.2",
    rests_on=["API"],
    judge=calls_until_the_answer,
    explanation=(
        "Look at replies 2 and 3. Each does two jobs: it takes in one result and asks for the next lookup. "
        "Only the last call asks for nothing. So N rounds take N + 1 calls.\n\n"
        "Those calls wait for each other, and each resends a longer list. Use that count to estimate time "
        "and cost, then set the cap well above it."
    ),
    misconceptions={
        2: "The model cannot ask for all three at once. It learns each id only from the previous result.",
        3: "Three calls ask for the three lookups. Reading the last result and answering takes one more.",
        6: "A lookup does involve two calls, but neighbours share one: it reads a result and asks again.",
    },
    differs="It suggests allowing about two calls for each use of a tool, which is exact only for one round.",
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
        "With a cap of one model call, a request to send an email raises. Did the email go?",
        "Quite possibly. The tool ran after call 1, and the cap stopped only the call that would have read "
        "its result.",
    ),
    Card(
        ["07.2"],
        "A question needs three lookups, each depending on the last. How many model calls is that?",
        "Four. The call that reads one result also asks for the next, and one more gives the answer.",
    ),
]
