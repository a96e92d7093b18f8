from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "Equal input tokens, and no name in its reply", "second": "4 times the input tokens"}

ORDER = '{"role": "assistant", "content": "Your order number is 4471."},'
LAMP = '{"role": "user", "content": "I ordered a desk lamp."},'

CLAIMS = [
    Claim("agent A looks nothing up", "puzzle", r"A What is the weather in Oslo\? nothing "),
    Claim("agent B repeats its lookup", "puzzle", r"Oslo, Oslo, Oslo, Oslo Error"),
    Claim("agent C covers one city of three", "puzzle", r"Cairo\? Oslo Oslo: "),
    Claim("a resent history has the name", "conversation", r"Reply 2.*Ada"),
    Claim("a long chat still recalls the name", "investigate", r"✓.*Request 14", moves={"Turns": 14}),
    Claim(
        "the newest message alone does not",
        "investigate",
        "✗",
        moves={"Each request holds": "the newest message only"},
    ),
    Claim("the order number is unknown at first", "modify", r"^(?!.*4471)."),
    Claim("a written assistant turn is believed", "modify", "4471", edits={"= [": "= [" + ORDER}),
    Claim("also after a user message", "modify", "4471", edits={"= [": "= [" + LAMP}),
]

ALSO_RIGHT = """
from loopkit import MODEL

def chat(client, history, text):
    turns = list(history)
    turns.append(dict(role="user", content=[{"type": "text", "text": text}]))
    blocks = client.messages.create(model=MODEL, max_tokens=1024, messages=turns).content
    words = "".join(getattr(block, "text", "") for block in blocks)
    turns.append(dict(role="assistant", content=words))
    return [words, turns]
"""

NEW_LIST = 'messages: list[Any] = [*history, {"role": "user", "content": text}]'
APPEND = '; messages.append({"role": "user", "content": text})'

WRONG = [
    Wrong(
        "sends only the text", {"messages=messages": "messages=messages[-1:]"}, "Request 3 held one message"
    ),
    Wrong(
        "keeps only user turns",
        {', {"role": "assistant", "content": reply.content}]': "]"},
        "has no `assistant` messages",
    ),
    Wrong(
        "keeps a global list",
        {"def chat": "KEPT = []\ndef chat", NEW_LIST: "messages = KEPT" + APPEND},
        "holds the first chat's question",
    ),
    Wrong("appends in place", {NEW_LIST: "messages = history" + APPEND}, "changed the caller's list"),
    Wrong("ignores the text", {'"content": text': '"content": "Hello"'}, "should hold `text`"),
    Wrong("returns the text alone", {"return answer, [": "return answer or ["}, "Return two things"),
    Wrong(
        "appends the whole response",
        {'{"role": "assistant", "content": reply.content}': "reply"},
        "rejected your request: messages.1.id",
    ),
    Wrong("reads the first block", {"return answer,": "return reply.content[0].text,"}, "has several blocks"),
    Wrong("hard-codes the answer", {"return answer,": 'return "Ada",'}, "the text of the reply"),
]
