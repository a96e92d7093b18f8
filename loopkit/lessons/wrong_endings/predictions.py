from loopkit.kit import Card, Observation, PredictionSpec, text_of
from loopkit.lessons import DOCS


def second_reply(seen: Observation) -> str | None:
    second = [exchange for exchange in seen.exchanges if exchange.status in (200, 400)][1]
    if second.status == 400:
        return "rejected"
    if second.stop_reason == "end_turn":
        return "answer" if text_of(second.response["content"]) else "empty"
    return "repeats" if second.stop_reason == "tool_use" else None


nothing_appended = PredictionSpec(
    question="Reply 1 holds a call, and this loop runs the tool. Request 2 gets:",
    options={
        "A 400 about the missing result": "rejected",
        "An answer that lacks the result": "answer",
        "An `end_turn` with no content": "empty",
        "A reply with the same call again": "repeats",
    },
    topic="09.1",
    rests_on=["API"],
    judge=second_reply,
    explanation=(
        "Nothing was appended, so request 2 is the same as request 1. It is valid, and the model asks for "
        "the same lookup. Every status is 200, and the tool runs on every pass.\n\n"
        "This is why agent B in notebook 1 repeated its tool. In a log, the sign is a count of "
        "input tokens that never grows."
    ),
    misconceptions={
        "rejected": "That needs a call in the request. The server does not remember the call in reply 1.",
        "answer": "The model does not know that it has already asked. It sees only a new question.",
        "empty": "The model is not waiting for anything. It sees only a new question.",
    },
    evidence="The simulator also repeats the id of the call. The real API would make a new id each time.",
    sources={"Handle tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"},
)

RIGHT_ACTION = {"end_turn": "finish", "tool_use": "run tools"}


def mishandled(seen: Observation) -> int:
    return sum(action != RIGHT_ACTION.get(stop_reason) for stop_reason, action in seen.value)


deciding_by_blocks = PredictionSpec(
    question="The replies are an answer, a call, a cut-off answer and a cut-off call. The rule is wrong for:",
    options={"None of them": 0, "One of them": 1, "Two of them": 2, "All of them": 4},
    topic="09.2",
    rests_on=["API"],
    judge=mishandled,
    explanation=(
        "Replies 3 and 4 both stopped at `max_tokens`, and their blocks do not show that. The rule returns "
        "only some of the numbers as the answer, and would run `get_order` without its argument.\n\n"
        "The blocks say what the model wrote. Only `stop_reason` says whether it finished."
    ),
    misconceptions={
        0: "A cut-off reply has the same types of block as a complete one.",
        1: "A call is written token by token, like text. When the limit falls inside it, the block stays.",
        4: "The rule is right about the two complete replies. That is why it passes most tests.",
    },
    evidence=(
        "The limit of 30 tokens was chosen to fall inside the simulator's call. The documentation says that "
        "a cut-off call stays in the reply. No recording shows what its `input` holds."
    ),
    sources={"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


CARDS = [
    Card(
        ["09.1"],
        "The same call comes back again and again, and the input tokens never change. What is wrong?",
        "Neither the call nor its result is stored, so the same request is sent. "
        "Storing only one of them would get a 400.",
    ),
    Card(
        ["09.2", "review.1"],
        "Your loop runs tools if a reply has a call, and finishes if it has none. When is that wrong?",
        "For a cut-off reply, among others. It runs half a call, or returns half an answer. "
        "Decide by the stop reason.",
    ),
    Card(
        ["09.2"],
        "A reply stops with `end_turn` and has no text. What do you do?",
        "Do not store it, and do not repeat the request. Send one new user message, such as "
        "“Please continue.” If the next reply is empty too, tell the caller.",
    ),
]
