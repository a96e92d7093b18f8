from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "Raises, and the tool ran once", "second": "4 requests"}

MANAGER = """tool_spec(
    "get_manager", "Find the name of a depot's manager.", {"depot_id": ("string", "Such as D-3.")}
)"""
RESTYLED = {
    '"': "'",
    "messages = [": "chat = [",
    "messages=messages": "messages=chat",
    "messages += ": "chat += ",
    "reply": "response",
    "split_response": "split_reply",
}

CLAIMS = [
    Claim("each result holds the next id", "handlers", r"customer (C-\d+) Customer \1 .* (D-\d) Depot \2"),
    Claim("the loop answers from the tool's result", "try-it", "C-48"),
    Claim("the failed run had an effect", "first-evidence", r"\['A-104'\]"),
    Claim(
        "each question takes its own route", "routes", r"no tools.*\? get_depot .*get_order → get_customer"
    ),
    Claim("swapping descriptions swaps the route", "descriptions", "^lookup_a lookup_b$"),
    Claim("the fixed sequence reaches the same depot", "sequence", "Depot D-9 closes"),
    Claim("each request has a price", "cost", r"^(tool_use \$0\.00\d+ ){3}end_turn \$0\.00\d+$"),
    Claim(
        "a result is in the list before the model has read it",
        "investigate",
        r"Step 4 of 13.*belongs to customer C-48.*not read.*2 user \(simulated\).*get_order result$",
        moves={"Step": 4},
    ),
    Claim(
        "a cap of four is enough for three rounds",
        "investigate",
        r"✓ Step 13 of 13\. Requests sent: 4",
        moves={"Step": 13, "max_calls": 4},
    ),
    Claim(
        "a cap of three leaves the last result unread",
        "investigate",
        r"✗.*No answer within.*6 user \(simulated\).*get_depot result$",
        moves={"max_calls": 3},
    ),
    Claim("an unregistered tool is never used", "modify", r"^(?!.*get_manager)."),
    Claim(
        "a definition needs its handler",
        "modify",
        "no handler is registered as 'get_manager'",
        edits={"[*ORDER_TOOLS]": f"[*ORDER_TOOLS, {MANAGER}]"},
    ),
    Claim(
        "a registered tool is used, in zero, one and two rounds",
        "modify",
        r"no tools.*D-3\? get_manager .*C-17\? get_customer → get_manager$",
        edits={"{**HANDLERS}": '{**HANDLERS, "get_manager": demo_manager}'},
    ),
    Claim("the loop can be written with other quotes and names", "loop", "^$", edits=RESTYLED),
    Claim(
        "the widget then shows the same steps",
        "investigate",
        r"Step 4 of 13.*belongs to customer C-48.*get_order result$",
        rerun=True,
        moves={"Step": 4},
    ),
    Claim(
        "the loop can be given a bug",
        "loop",
        "^$",
        edits={"answer_calls(response, handlers)": "[{'role': 'assistant', 'content': response}]"},
    ),
    Claim("the widget then shows its error", "investigate", "✗.*400", rerun=True, moves={"Step": 5}),
]

ALSO_RIGHT = up_to(7)

OPENING = 'messages: list[Any] = [*history, {"role": "user", "content": question}]'
AT_THE_CAP = 'raise CallLimit(f"No answer after {max_calls} requests.", messages)'
STORE = "messages += answer_calls(reply, handlers)"
GIVE_UP = 'return Outcome("done", "", messages, usage)'

WRONG = [
    Wrong(
        "one if, no loop",
        {"range(max_calls)": "range(2)", AT_THE_CAP: GIVE_UP},
        "Reply 2 also asked for a tool",
    ),
    Wrong(
        "rebuilds the list on each pass",
        {"        reply = ": f"        {OPENING}\n        reply = "},
        "Request 2 is identical to request 1",
    ),
    Wrong("returns at the cap", {AT_THE_CAP: GIVE_UP}, "cannot tell this from an answer"),
    Wrong("one call too many", {"range(max_calls)": "range(max_calls + 1)"}, "allows exactly"),
    Wrong("one call too few", {"range(max_calls)": "range(max_calls - 1)"}, "Three rounds take four"),
    Wrong("forgets the assistant turn", {STORE: f"{STORE}[1:]"}, "Request 2 got a 400"),
    Wrong("keeps only the calls", {"response.content},": "calls},"}, "sent back unchanged"),
    Wrong("keeps only the last round", {STORE: STORE.replace(" +=", "[1:] =")}, "earlier round is missing"),
    Wrong(
        "drops the last reply",
        {'messages.append({"role": "assistant"': '({"role": "assistant"'},
        "with the last reply at its end",
    ),
    Wrong(
        "sends the tools once", {"tools=tools": "tools=[] if usage else tools"}, "lacks the caller's `tools`"
    ),
    Wrong("ignores the history", {"[*history, {": "[{"}, "`history` and then the question"),
    Wrong(
        "appends to the history",
        {OPENING: 'messages = history or []; messages.append({"role": "user", "content": question})'},
        "changed the caller's `history`",
    ),
    Wrong("first text only", {'"done", text,': '"done", text.split(".")[0] + ".",'}, "three text blocks"),
    Wrong("keeps the last usage", {"usage.append(reply.usage)": "usage = [reply.usage]"}, "of every reply"),
    Wrong("any ending is an answer", {'case "end_turn":': "case str():"}, "Its last branch must raise"),
    Wrong("returns the text", {'Outcome("done", text, messages, usage)': "text"}, "return an `Outcome`"),
    Wrong(
        "hard-codes the answer", {'"done", text,': '"done", "It is on shelf 1.",'}, "text of the last reply"
    ),
    Wrong(
        "drops `system`",
        {"**request)": "model=request['model'], max_tokens=request['max_tokens'])"},
        "caller's `system`",
    ),
    Wrong("answers the first call", {"for call in calls": "for call in calls[:1]"}, "without `tool_result`"),
    Wrong("swaps two fields", {"text, messages, usage": "text, usage, messages"}, "An `Outcome` takes"),
    Wrong(
        "lets `next_step` raise",
        {
            "def run_agent(": "def next_step(reason): return {'tool_use': 1, 'end_turn': 2}[reason]\n"
            "def run_agent(",
            "match reply": "next_step(reply.stop_reason)\n        match reply",
        },
        "`next_step` raised its own error",
    ),
    Wrong("is a coroutine", {"def run_agent": "async def run_agent"}, "a plain `def`"),
    Wrong(
        "loses the rounds at the cap",
        {'requests.", messages': 'requests.", messages[:1]'},
        "only record of that call",
    ),
]
