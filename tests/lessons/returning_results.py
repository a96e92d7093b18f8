from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "A 400: a result has an unexpected id", "second": "400 before, 200 after"}

STRAY, OPEN = "unexpected `tool_use_id`", "without `tool_result` blocks"
TO_SYSTEM = {
    '"You report the weather. "': '"You report the weather. " + REMINDER',
    '    content.append({"type": "text", "text": REMINDER})\n': "",
}


def editing(says, shows, assistant="untouched", result="right id", note="none", staged=False):
    moves = {"Assistant turn": assistant, "Result": result, "Note": note, "Stage the silent ending": staged}
    return Claim(says, "investigate", shows, moves=moves)


CLAIMS = [
    Claim(
        "a round is question, call, result, answer", "sequence", r"Reply 1.*tool_use.*tool_result.*end_turn"
    ),
    Claim("the path counts merged turns", "first", r"messages\.0\.content\.1: unexpected"),
    Claim("each half alone has its own error", "both-halves", f"at fault.*{STRAY}.*at fault.*{OPEN}"),
    Claim("a note in front leaves the call unanswered", "second", f"Reply 1 ✗ 400.*{OPEN}.*Reply 2 200"),
    editing("the untouched history is fine", "✓ Both rules hold.*returned"),
    editing("a wrong id is a stray result", f"has no call.*at fault.*{STRAY}", result="wrong id"),
    editing("so is a result whose call was trimmed", STRAY, assistant="text only"),
    editing("plain text answers no call", f"has no result.*at fault.*{OPEN}", result="plain text"),
    editing("nor does a result behind a note", OPEN, note="before the result"),
    editing("a lost preamble is accepted", "breaks rule one.*Reply 1 200", assistant="call only"),
    editing("a trailing note is answered", "breaks rule two.*Reply 1 200.*returned", note="after the result"),
    editing(
        "unless silence is staged", "no answer.*staged: quiet_end_turn", note="after the result", staged=True
    ),
    editing("silence is staged only behind a note", "✓.*needs a note.*returned", staged=True),
    Claim("the reminder starts beside the result", "modify", r"holds: \['tool_result', 'text'\]"),
    Claim(
        "the system prompt carries it in both requests",
        "modify",
        r"holds: \['tool_result'\].*(system: [^:]*Keep the answer short.*){2}Reply 2 200",
        edits=TO_SYSTEM,
    ),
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
RUN = "handlers[call.name](**call.input)"

WRONG = [
    Wrong(
        "keeps only the text",
        {KEPT: '"content": [block for block in response.content if block.type == "text"]'},
        "points at a call that you removed",
    ),
    Wrong("keeps only the calls", {KEPT: '"content": calls'}, "Thinking and text must go back too"),
    Wrong("uses a tool role", {'"role": "user"': '"role": "tool"'}, "Results travel in a user message"),
    Wrong(
        "loses the signature",
        {KEPT: '"content": [block.model_dump(exclude={"signature"}) for block in response.content]'},
        "unchanged and in order",
    ),
    Wrong("adds a note", {RESULTS: RESULTS + ' + [{"type": "text", "text": "Go on."}]'}, "and nothing else"),
    Wrong("answers the first call", {"in calls": "in calls[:1]"}, "Each call needs one result"),
    Wrong("passes the input whole", {"**call.input": "call.input"}, "as keyword arguments"),
    Wrong("runs each call twice", {RUN: f"{RUN} and {RUN}"}, "exactly once"),
    Wrong("hard-codes the result", {RUN: '"4C"'}, "what the handler returned"),
]
