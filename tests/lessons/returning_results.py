from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "A 400 about the id in the result", "second": "Note before: 400. Note after: 200"}

STRAY, OPEN = "unexpected `tool_use_id`", "without `tool_result` blocks"
TO_SYSTEM = {
    '"You report the weather."': '"You report the weather. " + REMINDER',
    '            content.append({"type": "text", "text": REMINDER})\n': "",
}


def editing(says, shows, assistant="unchanged", result="right id", note="none", staged=False):
    moves = {"Assistant turn": assistant, "Result": result, "Note": note, "Stage the empty reply": staged}
    return Claim(says, "investigate", shows, moves=moves)


CLAIMS = [
    Claim(
        "a round is question, call, result, answer", "sequence", r"Reply 1.*tool_use.*tool_result.*end_turn"
    ),
    Claim("the path counts merged turns", "first", r"messages\.0\.content\.1: unexpected"),
    Claim("each half alone has its own error", "both-halves", f"at fault.*{STRAY}.*at fault.*{OPEN}"),
    Claim("a note in front leaves the call unanswered", "second", f"Reply 1 ✗ 400.*{OPEN}.*Reply 2 200"),
    editing("the untouched history is fine", "✓ Both rules are followed.*returned"),
    editing("a wrong id is a stray result", f"has no call.*at fault.*{STRAY}", result="wrong id"),
    editing("so is a result whose call was trimmed", STRAY, assistant="text only"),
    editing("plain text answers no call", f"has no result.*at fault.*{OPEN}", result="plain text"),
    editing("nor does a result behind a note", OPEN, note="before the result"),
    editing("a lost preamble is accepted", "breaks rule one.*Reply 1 200", assistant="call only"),
    editing("so is a history with no pair", "both rules are broken.*Reply 1 200", "removed", "plain text"),
    editing("a trailing note is answered", "breaks rule two.*Reply 1 200.*returned", note="after the result"),
    editing(
        "unless silence is staged", "no answer.*staged: quiet_end_turn", note="after the result", staged=True
    ),
    editing("silence is staged only behind a note", "✓.*only when a note.*returned", staged=True),
    Claim("the reminder starts after the result", "modify", r"Request 2.*tool_result.*Keep the answer short"),
    Claim(
        "the system prompt carries it in both requests",
        "modify",
        r"(system: [^:]*Keep the answer short.*){2}tool_result(?!.*Keep the answer).*Reply 2 200",
        edits=TO_SYSTEM,
    ),
    Claim("two calls are both answered", "modify", r"Lima.*Reply 2 200", edits={"Oslo": "Oslo and Lima"}),
    Claim(
        "a reply with no call ends the cell",
        "modify",
        r"^(?!.*Error).*Reply 1 200.*end_turn",
        edits={"What is the weather in Oslo and Lima?": "Hello"},
    ),
    Claim("only a changed system prompt is rejected", "fixed-system", r"^200: end_turn 400: .*`signature`"),
]

ALSO_RIGHT = """
def answer_calls(response, handlers):
    answers = []
    for block in reversed(response.content):
        if block.type == "tool_use":
            said = [{"type": "text", "text": handlers[block.name](**block.input)}]
            answers.append(dict(type="tool_result", tool_use_id=block.id, content=said, is_error=False))
    turn = dict(role="assistant", content=[block.to_dict() for block in response.content])
    return [turn, dict(role="user", content=answers)]
"""

KEPT, RESULTS = '"content": response.content', '"content": results'
SEND = (
    "from loopkit import MODEL, simulate; "
    'simulate().messages.create(model=MODEL, max_tokens=9, messages=[{"role": "user", "content": "Hi"}])'
)
RUN = "handlers[call.name](**call.input)"

WRONG = [
    Wrong(
        "keeps only the text",
        {KEPT: '"content": [block for block in response.content if block.type == "text"]'},
        "has lost a call",
    ),
    Wrong("keeps only the calls", {KEPT: '"content": calls'}, "keep its thinking and text"),
    Wrong("uses a tool role", {'"role": "user"': '"role": "tool"'}, "has no `tool` role"),
    Wrong(
        "loses the signature",
        {KEPT: '"content": [block.model_dump(exclude={"signature"}) for block in response.content]'},
        "unchanged and in order",
    ),
    Wrong("adds a note", {RESULTS: RESULTS + ' + [{"type": "text", "text": "Go on."}]'}, "Add nothing else"),
    Wrong("answers the first call", {"in calls": "in calls[:1]"}, "exactly one result"),
    Wrong("passes the input whole", {"**call.input": "call.input"}, "as keyword arguments"),
    Wrong("runs each call twice", {RUN: f"{RUN} and {RUN}"}, "run exactly once"),
    Wrong("hard-codes the result", {RUN: '"4C"'}, "the string that the handler returned"),
    Wrong("passes values by position", {"**call.input": "*call.input.values()"}, "`handler(**call.input)`"),
    Wrong("a result with no list", {RESULTS: RESULTS + "[0]"}, "user message is a single block"),
    Wrong("the response as content", {KEPT: '"content": response'}, "is the whole response"),
    Wrong("the content in a list", {KEPT: '"content": [response.content]'}, "a list inside a list"),
    Wrong("the content as text", {KEPT: '"content": str(response.content)'}, "is a `str`"),
    Wrong("the response as a message", {'{"role": "assistant", ' + KEPT + "}": "response"}, "not a message"),
    Wrong("the wrong key for the id", {'"tool_use_id"': '"id"'}, "under the key `tool_use_id`"),
    Wrong(
        "a message for each result",
        {'{"role": "user", ' + RESULTS + "}": '*({"role": "user", "content": [one]} for one in results)'},
        "in one user message",
    ),
    Wrong(
        "sends a request",
        {"    results = [": f"    {SEND}\n    results = ["},
        "sent a request",
    ),
]
