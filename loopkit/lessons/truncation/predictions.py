from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def second_against_first(seen: Observation) -> str | None:
    if seen.exchanges[-1].status == 400:
        return "rejected"
    before, again = seen.value
    if again.stop_reason == "end_turn":
        return "complete"
    growth = again.usage.output_tokens / before.usage.output_tokens
    return "same" if growth == 1 else "longer" if 1.5 < growth < 2.5 else None


doubling_in_a_full_window = PredictionSpec(
    question="You send the same messages with `max_tokens` doubled. The new reply is:",
    options={
        "Cut off at about twice the length": "longer",
        "Complete, and ends with `end_turn`": "complete",
        "Cut off at the same length": "same",
        "A 400, for asking for too much": "rejected",
    },
    topic="15.1",
    rests_on=["API", "staged"],
    judge=second_against_first,
    explanation=(
        "Both times, the input and the output add up to the size of the window. The reply never reached "
        "`max_tokens`, so doubling it changed nothing, and you paid twice for the same text.\n\n"
        "That is why there are two stop reasons. `max_tokens` needs a higher limit. "
        "`model_context_window_exceeded` needs less input."
    ),
    misconceptions={
        "longer": "These are two separate limits, and the reply ends at whichever comes first.",
        "complete": "`max_tokens` permits a longer reply. It adds no room to the window.",
        "rejected": "Only the input has to fit. Input plus `max_tokens` may exceed the window.",
    },
    evidence="The simulator follows the documentation here. None of its recordings shows a full window.",
    sources={"Context windows": DOCS + "build-with-claude/context-windows"},
)


def fate_of_the_trimmed_history(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    if last.status == 200:
        return "dropped" if last.response.get("input_transformations") else "accepted"
    return "thinking" if "`thinking`" in last.error else "result" if "tool_result" in last.error else None


trimming_at_a_question = PredictionSpec(
    question="You remove messages 0 to 3, and change nothing else. You get:",
    options={
        "A 200, with every block used": "accepted",
        "A 200, with the thinking ignored": "dropped",
        "A 400 about invalid thinking": "thinking",
        "A 400 about a tool result's id": "result",
    },
    topic="15.2",
    rests_on=["API"],
    judge=fate_of_the_trimmed_history,
    explanation=(
        "A thinking block is bound to everything before it: `system`, `tools` and all earlier messages. The "
        "blocks that you kept were written after the first question, so they are not valid without it.\n\n"
        "When you trim, remove every thinking block from the messages that you keep."
    ),
    misconceptions={
        "accepted": "That is true on Haiku 4.5, so this bug often appears when you change models.",
        "dropped": "The API drops such blocks only if you ask it to, with the beta setting `drop_block`.",
        "result": "The cut was at a question, so every result still has its call.",
    },
    evidence=(
        "This follows the documentation, and no recording shows it. The newest models, such as Sonnet "
        "5.6, check the signature in this way by default. Models of version 5.5 might check it too. "
        "Haiku 4.5, Sonnet 5 and Opus 5 do not."
    ),
    sources={"Checks on thinking blocks": DOCS + "build-with-claude/preserved-thinking/prefix-checks"},
)


CARDS = [
    Card(
        ["15.1"],
        "A reply stops with `max_tokens`, and its last block is a call. What do you send next?",
        "The same request with a higher limit. The call may lack arguments, so do not run it or store it.",
    ),
    Card(
        ["15.1"],
        "A reply stops with `model_context_window_exceeded`. Will doubling `max_tokens` help?",
        "No. The window is full, so send less input.",
    ),
    Card(
        ["15.2"],
        "You remove the oldest questions of a chat, and get a 400 about a signature. What else must go?",
        "Every thinking block in the messages that you keep. Each is bound to `system`, `tools` and all the "
        "messages before it.",
    ),
]
