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
    question="Which rule ends every run at its answer, and not before?",
    options={
        "The stop reason is not `tool_use`": "not tool_use",
        "The reply has some text and no call": "no call",
        "The stop reason is `end_turn`": "end_turn",
        'The text holds "Case closed"': "phrase",
    },
    topic="review.1",
    rests_on=["API", "staged"],
    judge=the_only_one(all),
    explanation=(
        "Only `end_turn` says that the model has finished. Each of the other rules works on two of the "
        "three runs, so your tests might not find its fault. The third run paused during a search. The "
        "paused reply has text, has no call for you, and is not an answer. See notebooks 9 and 13."
    ),
    misconceptions={
        "phrase": (
            "A model can leave the phrase out. It can also write the phrase in a reply that still has calls."
        ),
        "not tool_use": (
            "There are six other stop reasons, and not all of them mean an answer. An agent that searches "
            "can get `pause_turn`."
        ),
        "no call": "A paused, refused or cut-off reply can also have text and no call.",
    },
    sources=STOP_REASONS,
)

forgotten_number = PredictionSpec(
    question="Request 1 gives an order number. How can the model know that number in request 2?",
    options={
        "Send the same user id in both requests": "user id",
        "Turn on prompt caching in both requests": "cache",
        "Use the same client for both requests": "client",
        "Put the first message in both requests": "repeat",
    },
    topic="review.2",
    rests_on=["API"],
    judge=the_only_one(lambda answer: "4471" in answer),
    explanation=(
        "The model reads one request and nothing else. Earlier questions, calls and results have to be in "
        "that request. See notebook 1."
    ),
    misconceptions={
        "user id": "The id helps Anthropic to detect abuse. It does not select a conversation.",
        "cache": "A cache makes text cheaper when you send it again. It never adds text that you left out.",
        "client": "A client holds a key and some connections. It keeps no messages.",
    },
    sources={"Working with messages": DOCS + "build-with-claude/working-with-messages"},
)

ORDER_IS_FREE = "Results are matched to calls by id, so they can be in any order."
EMPTY_IS_ALLOWED = (
    "The API accepts an empty result, unless it has `is_error`. Still, “No match” tells the model more than "
    "empty text."
)

three_results = PredictionSpec(
    question="`ways` holds four ways to answer three calls. Which two ways does the API reject?",
    options={
        "`omitted` and `note first`": ("omitted", "note first"),
        "`omitted` and `empty text`": ("omitted", "empty text"),
        "`reversed` and `note first`": ("reversed", "note first"),
        "`reversed` and `empty text`": ("reversed", "empty text"),
    },
    topic="review.3",
    rests_on=["API"],
    judge=lambda seen: tuple(name for name, outcome in seen.value.items() if is_rejection(outcome)),
    explanation=(
        "Every call needs a result, even one that found nothing. The results must also come first in their "
        "message. If text comes before them, the API reports them as missing. See notebooks 6 and 8."
    ),
    misconceptions={
        ("reversed", "note first"): ORDER_IS_FREE,
        ("omitted", "empty text"): EMPTY_IS_ALLOWED,
        ("reversed", "empty text"): f"{ORDER_IS_FREE} {EMPTY_IS_ALLOWED}",
    },
    sources=TOOL_CALLS,
)

TURN_IS_OPEN = (
    "The paused reply has a search with no result yet. The API rejects a user message after such a reply."
)

after_pause = PredictionSpec(
    question="The reply stops with `pause_turn`. What do you send next to get a complete answer?",
    options={
        "The last question, then the paused reply": "question",
        "The whole chat, then the paused reply": "chat",
        'The last question, the reply and "Go on."': "question, go on",
        'The whole chat, the reply and "Go on."': "chat, go on",
    },
    topic="review.4",
    rests_on=["API", "staged"],
    judge=the_only_one(lambda answer: "Ada" in answer),
    explanation=(
        "The server's own loop reached its cap. Append the paused reply unchanged. Then send the whole "
        "history again, with the same tools. The server then finishes its search, and the model continues. "
        "See notebook 13."
    ),
    misconceptions={
        "question": (
            "The searches do continue, but the server stored nothing. The model does not get the earlier "
            "turns, so it does not know the name."
        ),
        "question, go on": f"{TURN_IS_OPEN} This list also loses the earlier turns.",
        "chat, go on": TURN_IS_OPEN,
    },
    sources=SERVER_TOOLS,
)

empty_reply = PredictionSpec(
    question="Since your last release, the reply to a result is often an empty `end_turn`. What fixes that?",
    options={
        "Increase `max_tokens` to 4,000": "limit",
        "Send the same request a second time": "again",
        "Use a fallback model for that request": "fallback",
        "Move the style reminder into `system`": "system",
    },
    topic="review.5",
    rests_on=["staged"],
    judge=the_only_one(bool),
    explanation=(
        "Text directly after a result can teach the model that the user always writes something after a "
        "result. The model then ends its turn, to wait for the user. Send the results with no text after "
        "them. Put the reminder in `system` from the first request of each new chat. See notebooks 6 and 9."
    ),
    misconceptions={
        "limit": (
            "A reply that reaches the limit stops with `max_tokens`. These replies stopped with `end_turn`."
        ),
        "fallback": (
            "A fallback model is for the stop reason `refusal`. Another model would get the same history."
        ),
        "again": "The model has decided that its turn is over, and the request has not changed.",
    },
    evidence=(
        "The documentation names this cause. After such text, the staged model always gives an empty reply. "
        "A real model does so only sometimes."
    ),
    sources=STOP_REASONS,
)

two_kinds_of_tool = PredictionSpec(
    question="A reply uses web search and `get_order`. For which do you send a `tool_result`?",
    options={
        "Only for the web search": "search",
        "For both, in their order": "both",
        "Only for the order lookup": "order",
        "For neither of the two": "neither",
    },
    topic="review.6",
    rests_on=["API", "staged"],
    judge=the_only_one(lambda outcome: not is_rejection(outcome)),
    explanation=(
        "The web search is a `server_tool_use` block. The API runs it, and its result is already in this "
        "reply. The order lookup is a `tool_use` block, which your code must run. Send the whole reply "
        "back, and answer only your own calls. See notebook 13."
    ),
    misconceptions={
        "search": "The search already has its result, and your own call is left without one.",
        "both": "The API answered its own call. Your result for the search matches no `tool_use` block.",
        "neither": (
            "The API cannot run your code. The reply stopped with `tool_use`, so you must send the result "
            "of the lookup."
        ),
    },
    sources=SERVER_TOOLS,
)

agent_sdk = PredictionSpec(
    question="You replace your loop with the Agent SDK. Which job is still yours?",
    options={
        "Appending each result to the history": "history",
        "Reading why the run ended": "ending",
        "Writing tools that read and edit files": "tools",
        "Sending the next request": "requests",
    },
    topic="review.7",
    judge=lambda _: "ending",
    explanation=(
        "The Agent SDK sends the requests, runs the tools and keeps the history. But a run can still end at "
        "a limit or with a refusal. Each run ends with a `ResultMessage`. Read that message's `subtype` and "
        "`stop_reason` before you use the answer in its `result` field. See the end of the capstone."
    ),
    misconceptions={
        "history": "The Agent SDK keeps the history in a session, which you can resume.",
        "tools": (
            "The Agent SDK has built-in tools for files and the shell, such as `Read`, `Edit` and `Bash`."
        ),
        "requests": "`query()` runs the whole loop, until the model stops calling tools.",
    },
    evidence="No code was run. The answer comes from the Agent SDK's documentation.",
    sources={"How the agent loop works": "https://code.claude.com/docs/en/agent-sdk/agent-loop"},
)

blank_records = PredictionSpec(
    question="A safety policy stopped two of four replies. Which of these checks finds both stopped replies?",
    options={
        "`stop_details` has a value": "details",
        "The SDK raises an exception": "exception",
        "The reply has no text": "empty",
        "A block has `is_error` set": "is_error",
    },
    topic="review.8",
    rests_on=["API", "staged"],
    judge=the_only_one(lambda count: count == 2),
    explanation=(
        "A refusal has the status 200. Only a refusal has `stop_details`, so that check finds both replies. "
        'In your own loop, test for `stop_reason == "refusal"`, and read `stop_details` for the category. '
        "Discard the text of a refused reply. Then try a fallback model, or pass the document to a person. "
        "See notebook 14."
    ),
    misconceptions={
        "exception": "The request succeeded, so the status is 200 and the SDK raises nothing.",
        "is_error": "`is_error` is a field that you send about a tool. The API does not use it in a refusal.",
        "empty": (
            "That check finds only a refusal that comes before any text. One of these two refusals came "
            "after the first words."
        ),
    },
    sources={"Refusals and fallback": DOCS + "build-with-claude/refusals-and-fallback"},
)

new_system_prompt = PredictionSpec(
    question="After you edit the system prompt, saved chats get a 400. Which change lets them continue?",
    options={
        "Remove the oldest question and its answer": "trim",
        "Add the old prompt after the new one": "both",
        "Remove the model's thinking blocks": "thinking",
        "Remove the model's earlier text blocks": "text",
    },
    topic="review.9",
    rests_on=["API"],
    judge=the_only_one(lambda outcome: not is_rejection(outcome)),
    explanation=(
        "On the newest models, a thinking block is valid only with the same `system`, tools and earlier "
        "messages. If you change any of those, or trim the history, remove all the thinking blocks too. To "
        "keep the thinking blocks, let saved chats use their old prompt. See notebook 15."
    ),
    misconceptions={
        "trim": (
            "A thinking block remains, and `system` is still different. Now the messages before that block "
            "are different too."
        ),
        "both": "The prompt must be the same as before. Adding to it is also a change.",
        "text": (
            "A text block has no signature, so it is not the cause. Removing text blocks changes the "
            "history even more."
        ),
    },
    sources={
        "Changing instructions": DOCS + "build-with-claude/preserved-thinking/change-tools-or-instructions"
    },
)

CARDS = [
    Card(
        ["review.7"],
        "The Agent SDK runs the loop for you. What must your code still check?",
        "Why the run ended. Read `subtype` and `stop_reason` before you use `result`.",
    ),
    Card(
        ["review.9"],
        "You release a new system prompt, and saved chats get a 400 about a signature. Name two fixes.",
        "Let saved chats keep their old prompt, or remove every thinking block from them.",
    ),
]
