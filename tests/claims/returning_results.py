from claims import Claim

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
