from claims import Claim

PREDICTIONS = {"first": "Six of them", "second": "Gives you the new string"}

ENDINGS = {
    "end_turn": "✓.*finish",
    "tool_use": "✓.*run_tools",
    "pause_turn": "✗.*resume",
    "refusal": "✗.*discard",
    "max_tokens": "✗.*incomplete",
    "model_context_window_exceeded": "✗.*incomplete",
    "stop_sequence": "✗.*marker",
    "schema_enforcement_failed": "✗.*discard",
}
LAST_BRANCH = """if reply.stop_reason == "end_turn":
        return "answer"
    raise RuntimeError(f"Unhandled stop reason: {reply.stop_reason}")"""

CLAIMS = [
    Claim("the two basic values occur", "two-replies", r"^end_turn.* tool_use \["),
    Claim("a reply that wants a tool has text too", "two-replies", r"tool_use \['text'", live=False),
    Claim(
        "the table lists all that the SDK does", "every-reason", rf"^\(('({'|'.join(ENDINGS)})',? ?){{8}}\)$"
    ),
    Claim("a cut-off reply has no calls to run", "no-calls", r"'max_tokens', \[\]"),
    *(
        Claim(
            f"the widget brings about {reason}",
            "investigate",
            f'"stop_reason": "{reason}".*{verdicts}',
            moves={"Ending": reason},
        )
        for reason, verdicts in ENDINGS.items()
    ),
    Claim(
        "a new value calls for raising",
        "investigate",
        "✗.*raise",
        moves={"Ending": "a value from the future"},
    ),
    Claim("two branches pass six known endings and the new one", "modify", "False successes: 7"),
    Claim(
        "a last branch that raises passes none",
        "modify",
        r"end_turn answer.*Unhandled stop reason: budget_exhausted.*False successes: 0",
        edits={'return "answer"': LAST_BRANCH},
    ),
]
