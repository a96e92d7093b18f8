from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "Equal to the first call's", "second": "4 times the input tokens"}

ORDER = '{"role": "assistant", "content": "Your order number is 4471."},'

CLAIMS = [
    Claim("a lone follow-up does not know the name", "second-call", r"^(?!.*Ada)."),
    Claim("the resent history does", "conversation", r"Reply 2.*Ada"),
    Claim("a long chat still recalls the name", "investigate", r"✓.*Request 30", moves={"Turns": 30}),
    Claim(
        "the newest message alone does not",
        "investigate",
        "✗",
        moves={"Each request holds": "the newest message only"},
    ),
    Claim("the order number is unknown at first", "modify", r"^(?!.*4471)."),
    Claim("a written assistant turn is believed", "modify", "4471", edits={'lamp."},': 'lamp."},' + ORDER}),
]

ALSO_RIGHT = """
from loopkit import MODEL

def chat(client, history, text):
    turns = list(history)
    turns.append(dict(role="user", content=[{"type": "text", "text": text}]))
    words = client.messages.create(model=MODEL, max_tokens=1024, messages=turns).content[-1].text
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
        "cannot see its own replies",
    ),
    Wrong(
        "keeps a global list",
        {"def chat": "KEPT = []\ndef chat", NEW_LIST: "messages = KEPT" + APPEND},
        "contains chat A's question",
    ),
    Wrong("appends in place", {NEW_LIST: "messages = history" + APPEND}, "changed the caller's list"),
    Wrong("hard-codes the answer", {"return answer,": 'return "Ada",'}, "the text of the reply"),
]
