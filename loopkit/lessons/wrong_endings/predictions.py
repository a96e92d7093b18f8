from collections.abc import Sequence

from loopkit.kit import Card, Exchange, Observation, PredictionSpec
from loopkit.lessons import DOCS


def fate(run: Sequence[Exchange]) -> str | None:
    if run[-1].status == 400:
        return "400"
    stop_reasons = [exchange.stop_reason for exchange in run if exchange.status == 200]
    return "repeats" if len(stop_reasons) > 1 and set(stop_reasons) == {"tool_use"} else None


def fate_of_each_loop(seen: Observation) -> tuple[str | None, str | None]:
    return fate(seen.value["A"]), fate(seen.value["B"])


first_prediction = PredictionSpec(
    question="A keeps the assistant turn and loses the result. B loses both. After the first call:",
    options={
        "A repeats the call, and so does B": ("repeats", "repeats"),
        "A repeats the call, B gets a 400": ("repeats", "400"),
        "A gets a 400, and so does B": ("400", "400"),
        "A gets a 400, B repeats the call": ("400", "repeats"),
    },
    topic="09.1",
    rests_on=["API"],
    judge=fate_of_each_loop,
    explanation=(
        "A's second request holds a call with no result, which the API refuses. (No public recording shows "
        "the wording when the list ends on the call, so the simulator's is approximate.)\n\n"
        "B's second request is its first request again. It is valid, and the model, seeing a new question, "
        "asks for the same lookup. B is the worse bug: every status is 200, and the tool runs on every "
        "pass. Its sign in a log is an input token count that never grows. (The simulator repeats the "
        "call's id as well. The real API would make a new one.)"
    ),
    misconceptions={
        ("repeats", "repeats"): "A's request never reaches the model. An unanswered call fails validation.",
        ("repeats", "400"): "It is the other way round. A sends half a pair, while B sends no call at all.",
        ("400", "400"): "The server keeps no list of open calls. It can judge only the request before it.",
    },
    differs="It says that any lost result makes the model ask again. That needs the call to be lost too.",
    sources={"Handle tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"},
)

RIGHT_ACTION = {"end_turn": "finish", "tool_use": "run tools"}


def mishandled(seen: Observation) -> int:
    return sum(action != RIGHT_ACTION.get(stop_reason) for stop_reason, action in seen.value)


second_prediction = PredictionSpec(
    question="The rule meets an answer, a call, a cut-off answer and a cut-off call. It mishandles:",
    options={"None of them": 0, "One of them": 1, "Two of them": 2, "All of them": 4},
    topic="09.2",
    rests_on=["staged"],
    judge=mishandled,
    explanation=(
        "Replies 3 and 4 both stopped at `max_tokens`, and their blocks do not say so. The rule hands over "
        "half a count as the answer, and would run `get_order` without its argument.\n\n"
        "The blocks say what was written, and only `stop_reason` says whether the writing was finished. "
        "The token limit here was chosen to fall inside the simulator's call. Notebook 15 deals with both "
        "cut-offs."
    ),
    misconceptions={
        0: "Blocks and stop reason agree only when all goes well. A cut-off reply has the usual block types.",
        1: "A call is written token by token, like prose. The limit can fall inside it, and the block stays.",
        4: "The rule is right about the two complete replies, which is how it gets into production.",
    },
    sources={"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


CARDS = [
    Card(
        ["09.1"],
        "The same call comes back again and again, and the input tokens never change. What is wrong?",
        "Neither the call nor its result is stored, so the same request is sent. "
        "Storing only one of them would be a 400.",
    ),
    Card(
        ["09.2", "review.1"],
        "Your loop runs tools if a reply has a call, and finishes if it has none. Which replies fool it?",
        "Cut-off ones, among others: it runs half a call, or returns half an answer. Go by the stop reason.",
    ),
    Card(
        ["09.2"],
        "A reply stops with `end_turn` and has no blocks. What do you store, and what do you report?",
        "Store nothing, since an empty text block is a 400 later. Tell the caller that the reply was empty.",
    ),
]
