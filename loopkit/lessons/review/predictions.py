from collections.abc import Callable
from typing import Any

from loopkit.kit import Card, Observation, PredictionSpec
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


ending_rule = PredictionSpec(
    question="Runs differ in length. Which rule ends each of them at its answer?",
    options={
        "Stop at an agreed closing phrase": "phrase",
        "Stop after the usual number of calls": "count",
        "Stop when the API says `end_turn`": "reason",
        "Stop at the first reply that has text": "prose",
    },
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
)

forgotten_number = PredictionSpec(
    question="A follow-up needs a number from the first request. Which change finds it?",
    options={
        "Send the earlier turns with it": "history",
        "Give it a far higher `max_tokens`": "limit",
        "Turn on caching for both requests": "cache",
        "Send both through a single client": "client",
    },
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
)

ORDER_IS_FREE = "Results are matched to calls by id, so their order is free."
EMPTY_IS_ALLOWED = "Only a result flagged `is_error` needs content, though “No matches” says more."

three_results = PredictionSpec(
    question="You answer three calls in four ways. Which two does the API reject?",
    options={
        "`omitted` and `introduced`": ("omitted", "introduced"),
        "`omitted` and `blank`": ("omitted", "blank"),
        "`reversed` and `introduced`": ("reversed", "introduced"),
        "`reversed` and `blank`": ("reversed", "blank"),
    },
    topic="review.3",
    rests_on=["API"],
    judge=lambda seen: tuple(name for name, outcome in seen.value.items() if is_rejection(outcome)),
    explanation=(
        "Every call needs a result, even one that found nothing, so leaving it out is a 400. The "
        "results must also open the message: behind a note, they count as missing.\n\n"
        "Send all of them in one user message. The API tolerates several in a row, but that history "
        "teaches the model to stop batching. Notebooks 6 and 8 have more."
    ),
    misconceptions={
        ("reversed", "introduced"): ORDER_IS_FREE,
        ("omitted", "blank"): EMPTY_IS_ALLOWED,
        ("reversed", "blank"): f"{ORDER_IS_FREE} {EMPTY_IS_ALLOWED}",
    },
    sources=TOOL_CALLS,
)

after_pause = PredictionSpec(
    question="After `pause_turn`, which follow-up gets the whole question answered?",
    options={
        "The last question and the paused turn": "question",
        "The chat, the paused turn and a result": "result",
        "The chat, the paused turn and a nudge": "nudge",
        "The chat and the paused turn alone": "chat",
    },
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
    sources=SERVER_TOOLS,
)

empty_reply = PredictionSpec(
    question="Some replies to tool results are an empty `end_turn`. What cures it?",
    options={
        "Raise `max_tokens` back to 4,000": "limit",
        "Move the reminder into `system`": "system",
        "Send the same request once more": "again",
        "Fall back as you do on a refusal": "fallback",
    },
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
)

two_kinds_of_tool = PredictionSpec(
    question="A reply calls web search and `get_order`. Which gets a result from you?",
    options={
        "Only the call to web search": "search",
        "Both of the calls, in order": "both",
        "Only the call to `get_order`": "order",
        "Neither one of the two calls": "neither",
    },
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
)

HISTORY_IS_INPUT = "The history still grows and is still input. Caching and compaction only lower the cost."
CALLS_ARE_CHECKED = "The Agent SDK adds checks: allow and deny lists, permission modes and hooks."

agent_sdk = PredictionSpec(
    question="You replace your loop with the Agent SDK. Which two things are now true?",
    options={
        "Old turns cost nothing, and file tools are built in": ("free", "tools"),
        "It runs the loop, and file tools are built in": ("rounds", "tools"),
        "It runs the loop, and no call can be blocked": ("rounds", "unchecked"),
        "Old turns cost nothing, and no call can be blocked": ("free", "unchecked"),
    },
    topic="review.7",
    judge=lambda _: ("rounds", "tools"),
    explanation=(
        "The Agent SDK runs the loop behind Claude Code: it calls the model, runs the tools and feeds "
        "the results back until the task is done. It comes with tools such as `Read`, `Edit`, `Grep` "
        "and `Bash`. Underneath are the requests that you have been writing, so the clinic still applies."
    ),
    misconceptions={
        ("free", "tools"): HISTORY_IS_INPUT,
        ("rounds", "unchecked"): CALLS_ARE_CHECKED,
        ("free", "unchecked"): f"{HISTORY_IS_INPUT} {CALLS_ARE_CHECKED}",
    },
    sources={"How the agent loop works": "https://code.claude.com/docs/en/agent-sdk/agent-loop"},
)

blank_records = PredictionSpec(
    question="A job finished, and saved two empty records. Which alarm would have gone off?",
    options={
        "One on an unexpected stop reason": "reason",
        "One on any exception from the SDK": "except",
        "One on a block that has `is_error`": "flag",
        "One on a request that was retried": "retry",
    },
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
)


CARDS = [
    Card(
        ["review.7"],
        "You move to the Agent SDK, and a long session still gets dearer with each turn. Why?",
        "It runs the same loop for you and brings its own tools. "
        "The history still grows, and is still input.",
    )
]
