from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "The newest result, but not the older", "second": "Three times as much"}

KEPT = "Questions kept by a trim"

CLAIMS = [
    Claim("one result ends the run", "huge", r"^400 prompt is too long: \d+ tokens > 20000"),
    Claim("usage gave no warning", "count", r"worked: \d{3} The next request: \d{5}$"),
    Claim(
        "the chat ends on its second result",
        "history",
        r"5 assistant \['thinking.* 6 user \['tool_result'\]$",
    ),
    Claim("the older edit breaks a signature", "first", "older messages.3.*`signature`.*newest accepted"),
    Claim("keeping the most trims every time", "investigate", r"Trims: 4\. .* cost 5\.\d cents"),
    Claim("one deep trim costs far less", "investigate", r"Trims: 1\. .* cost 1\.\d cents", moves={KEPT: 5}),
    Claim("with no cache it costs more", "investigate", r"cost 5\.\d cents", moves={"Caching": False}),
    Claim("and the choice matters less", "investigate", r"cost 6\.\d cents", moves={KEPT: 9}),
    Claim("context editing is accepted", "api", "end_turn"),
    Claim("the whole log is too long", "modify", "^400 prompt is too long"),
    Claim(
        "its end is enough",
        "modify",
        "^done with .*Only the end.*the disk is full",
        edits={"(lines)": '(["Only the end of the log:", *lines[-5:]])'},
    ),
    Claim("a result is not a question", "cuts", r"^user \['text'\] ← a question [^←]*tool_result[^←]*$"),
    Claim(
        "24 runs need few trims", "in-the-loop", r"\. (Run \d+: \d+ messages → \d+ ){1,2}Run 24: done, 96 mes"
    ),
]

ALSO_RIGHT = """
def kind(block):
    return block["type"] if isinstance(block, dict) else block.type

def fit(history, budget, count):
    if len(history) == 0 or budget >= count(history):
        return list(history)
    groups = []
    for message in history:
        blocks = message["content"]
        if isinstance(blocks, str):
            blocks = [dict(type="text", text=blocks)]
        if message["role"] == "user" and kind(blocks[0]) != "tool_result":
            if not blocks[0]["text"].startswith("Please continue"):
                groups.append([])
        groups[-1].append(dict(message, content=[b for b in blocks if "thinking" not in kind(b)]))
    kept = groups.pop()
    if count(kept) > budget:
        raise ValueError
    while groups and 2 * count(groups[-1] + kept) <= budget:
        kept = groups.pop() + kept
    return kept
"""

WRONG = [
    Wrong("always trims", {"count(history) <= budget": "not history"}, "Return it unchanged"),
    Wrong("keeps the thinking", {"[without_thinking(message)": "[message"}, "Remove every thinking block"),
    Wrong(
        "cuts at any user message",
        {"if is_question(message)": 'if message["role"] == "user"'},
        "removed its call",
    ),
    Wrong("cuts at a request to continue", {"Please continue.": ""}, "is not a question"),
    Wrong(
        "misses a question after a failed run",
        {"if is_question(message)": 'if is_question(message) and plain[start - 1]["role"] != "user"'},
        "A run that failed",
    ),
    Wrong("fills the whole budget", {"budget / 2": "budget"}, "half of the budget. Count"),
    Wrong("reads only dicts", {"dict(b)": "b"}, "a dict for either kind"),
    Wrong("keeps redacted thinking", {', "redacted_thinking")': ",)"}, "both types"),
    Wrong(
        "edits in place",
        {"return {**message,": "return message.update(content=kept) or {**message,"},
        "caller's",
    ),
    Wrong("gives up early", {"count(endings[-1]) <= budget": "False"}, "Return only those messages"),
    Wrong("forgets everything", {"raise ValueError(": "return [] and ("}, "Raise `ValueError`"),
]
