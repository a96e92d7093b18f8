from solutions import Wrong

ALSO_RIGHT = """
from collections import namedtuple

Outcome = namedtuple("Outcome", "status text detail messages usage")

class CallLimit(Exception): pass
class UnknownStop(Exception): pass

def failing(error, messages):
    error.messages = messages
    return error

def run_agent(client, question, tools, handlers, *, history=(), max_calls=10, **request):
    def step(messages, usage):
        if len(usage) == max_calls:
            raise failing(CallLimit(), messages)
        reply = client.messages.create(messages=messages, tools=list(tools), **request).model_dump()
        blocks = [{k: v for k, v in b.items() if v is not None and k != "caller"} for b in reply["content"]]
        messages, usage = messages + [dict(role="assistant", content=blocks)], usage + [reply["usage"]]
        if reply["stop_reason"] == "end_turn":
            text = "\\n".join(b["text"] for b in blocks if "text" in b)
            return Outcome("done", text, None, messages, usage)
        if reply["stop_reason"] != "tool_use":
            raise failing(UnknownStop(reply["stop_reason"]), messages)
        results = [
            dict(type="tool_result", tool_use_id=b["id"], content=handlers[b["name"]](**b["input"]))
            for b in blocks if b["type"] == "tool_use"
        ]
        return step(messages + [dict(role="user", content=results)], usage)

    return step(list(history) + [dict(role="user", content=[dict(type="text", text=question)])], [])
"""

OPENING = 'messages: list[Any] = [*history, {"role": "user", "content": question}]'
AT_THE_CAP = 'raise CallLimit(f"No answer after {max_calls} model calls.", messages)'
STORE = 'messages += [*turn, {"role": "user", "content": results}]'
GIVE_UP = 'return Outcome("done", text, messages, usage)'

WRONG = [
    Wrong(
        "one if, no loop",
        {"range(max_calls)": "range(2)", AT_THE_CAP: GIVE_UP},
        "The second reply also asked for a tool",
    ),
    Wrong(
        "rebuilds the list on each pass",
        {"        reply = ": f"        {OPENING}\n        reply = "},
        "Request 2 is identical to request 1",
    ),
    Wrong("returns at the cap", {AT_THE_CAP: GIVE_UP}, "cannot tell this from an answer"),
    Wrong("one call too many", {"range(max_calls)": "range(max_calls + 1)"}, "allows exactly"),
    Wrong("one call too few", {"range(max_calls)": "range(max_calls - 1)"}, "Three rounds take four"),
    Wrong("forgets the assistant turn", {"[*turn, {": "[{"}, "Request 2 got a 400"),
    Wrong("keeps only the calls", {"reply.content}]": "calls or reply.content}]"}, "go back as it came"),
    Wrong("keeps only the last round", {STORE: STORE.replace(" +=", "[1:] =")}, "earlier round is missing"),
    Wrong("drops the last reply", {"messages + turn": "messages"}, "with the last reply at its end"),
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
    Wrong(
        "returns the text", {'Outcome("done", text, messages + turn, usage)': "text"}, "return an `Outcome`"
    ),
    Wrong(
        "hard-codes the answer", {'"done", text,': '"done", "It is on shelf 1.",'}, "text of the last reply"
    ),
]
