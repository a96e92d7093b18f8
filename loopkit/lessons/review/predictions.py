from collections.abc import Callable
from typing import Any

from loopkit.kit import Card, Notes, Observation
from loopkit.lessons import DOCS

STOP_REASONS = {"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"}
TOOL_CALLS = {"Handle tool calls": DOCS + "agents-and-tools/tool-use/handle-tool-calls"}
SERVER_TOOLS = {"Server tools": DOCS + "agents-and-tools/tool-use/server-tools"}


def the_only_one(works: Callable[[Any], object]) -> Callable[[Observation], Any]:
    """A judge for a cell that tries every option, and observes each one's outcome by name."""

    def judge(seen: Observation) -> Any:
        working = [name for name, outcome in seen.value.items() if works(outcome)]
        return working[0] if len(working) == 1 else None

    return judge


def is_rejection(outcome: str) -> bool:
    return outcome.startswith("400")


NOTES = {
    1: Notes(
        topic="review.1",
        rests_on=["API", "staged"],
        judge=the_only_one(all),
        explanation=(
            "`tool_use` says that the model is waiting for you, and `end_turn` that it has finished. The "
            "other rules guess at that, and each one gets a run right, which is how it survives testing. "
            "Keep a cap as well, but as a guard that raises. Notebook 9 has more."
        ),
        misconceptions={
            "phrase": "A model can leave the phrase out, or use it while it is still making calls.",
            "count": "A count knows nothing of this case. It cuts a hard one short and overruns an easy one.",
            "prose": "One reply can hold a sentence and a call. That sentence is a preamble.",
        },
        sources=STOP_REASONS,
    ),
    2: Notes(
        topic="review.2",
        rests_on=["API"],
        judge=the_only_one(lambda answer: "4471" in answer),
        explanation=(
            "Flat input tokens mean that the history is not being sent. The model sees one request and "
            "nothing else, so earlier questions, calls and results have to be in it. Notebook 1 has more."
        ),
        misconceptions={
            "limit": "`max_tokens` bounds what the model writes. It has no bearing on what the model reads.",
            "cache": "A cache makes a prefix cheaper when you resend it. It never supplies what you omit.",
            "client": "A client holds a key and some connections. It keeps no messages.",
        },
        sources={"Working with messages": DOCS + "build-with-claude/working-with-messages"},
    ),
    3: Notes(
        topic="review.3",
        rests_on=["API"],
        judge=lambda seen: [name for name, outcome in seen.value.items() if is_rejection(outcome)],
        explanation=(
            "Every call needs a result, even one that found nothing, so leaving it out is a 400. The "
            "results must also open the message: behind a note, they count as missing.\n\n"
            "Send all of them in one user message. The API tolerates several in a row, but that history "
            "teaches the model to stop batching. Notebooks 6 and 8 have more."
        ),
        misconceptions={
            "reversed": "Results are matched to calls by id, so their order is free.",
            "blank": "Only a result flagged `is_error` needs content, though “No matches” says more.",
        },
        sources=TOOL_CALLS,
    ),
    4: Notes(
        topic="review.4",
        rests_on=["API", "staged"],
        judge=the_only_one(lambda answer: "Ada" in answer),
        explanation=(
            "The server reached its limit of tool rounds for one request. Append the paused reply as it "
            "came, keep the tools, and send again: the server finishes its open search and the model goes "
            "on. Notebook 13 has more."
        ),
        misconceptions={
            "question": "The searches do resume, but the server kept nothing. The earlier turns are gone.",
            "result": "That id is the server's. A `tool_result` can only answer a `tool_use`.",
            "nudge": "A user's message ends the turn while a search is still open, and the API rejects that.",
        },
        differs="It resumes from the question and the paused turn alone, which loses the rest of the chat.",
        sources=SERVER_TOOLS,
    ),
    5: Notes(
        topic="review.5",
        rests_on=["staged"],
        judge=the_only_one(bool),
        explanation=(
            "Text straight after a result can teach the model that the user speaks next, so it ends its "
            "turn. The docs name this as a cause of empty replies. The staged model does it every time, "
            "and a real one only now and then. Send results alone. Notebook 6 has more."
        ),
        misconceptions={
            "limit": "A reply that runs out of room stops with `max_tokens`. These stopped with `end_turn`.",
            "fallback": "A refusal has a stop reason of its own, and another model gets the same history.",
            "again": "The model has decided that its turn is over. The same request gives it the same cue.",
        },
        sources=STOP_REASONS,
    ),
    6: Notes(
        topic="review.6",
        rests_on=["API", "staged"],
        judge=the_only_one(lambda outcome: not is_rejection(outcome)),
        explanation=(
            "A `server_tool_use` block was run by the API, and its result is already in the reply. A "
            "`tool_use` block is a request to your code. Send the whole reply back, and answer only your "
            "own. Notebook 13 has more."
        ),
        misconceptions={
            "search": "The search has its result already, and your own call is left without one.",
            "both": "The API answered its own call. Your second answer matches no `tool_use`.",
            "neither": "The API cannot run your code. It stopped with `tool_use`, and is waiting for you.",
        },
        sources=SERVER_TOOLS,
    ),
    7: Notes(
        topic="review.7",
        judge=lambda _: ["rounds", "tools"],
        explanation=(
            "The Agent SDK runs the loop behind Claude Code: it calls the model, runs the tools and feeds "
            "the results back until the task is done. It comes with tools such as `Read`, `Edit`, `Grep` "
            "and `Bash`. Underneath are the requests that you have been writing, so the clinic still applies."
        ),
        misconceptions={
            "free": "History still piles up and is still input. Caching and compaction only lower the cost.",
            "unchecked": "It adds checks: allow and deny lists, permission modes and hooks.",
        },
        sources={"How the agent loop works": "https://code.claude.com/docs/en/agent-sdk/agent-loop"},
    ),
    8: Notes(
        topic="review.8",
        rests_on=["SDK", "staged"],
        judge=the_only_one(bool),
        explanation=(
            "Those replies were refusals: a 200 with `stop_reason` set to `refusal`, and a category in "
            "`stop_details`. Give that its own branch. Discard the reply, then try a fallback model or "
            "pass the document to a person. Notebooks 14 and 17 have more."
        ),
        misconceptions={
            "except": "The SDK raises on a failed request. These succeeded, so there is nothing to catch.",
            "flag": "`is_error` is something that you send about a tool. No tool was called here.",
            "retry": "The SDK retries busy servers and dropped connections. It never retries a 200.",
        },
        sources={"Refusals and fallback": DOCS + "build-with-claude/refusals-and-fallback"},
    ),
}


CARDS = [
    Card(
        ["review.7"],
        "You move to the Agent SDK, and a long session still gets dearer with each turn. Why?",
        "It runs the same loop for you and brings its own tools. "
        "The history still grows, and is still input.",
    ),
]
