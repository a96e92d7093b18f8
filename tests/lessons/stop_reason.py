from support.lesson_cases import Claim, Wrong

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

ALSO_RIGHT = """
def next_step(stop_reason):
    match stop_reason:
        case "end_turn": return "finish"
        case "tool_use": return "run_tools"
        case "pause_turn": return "resume"
        case "stop_sequence": return "marker"
        case "max_tokens" | "model_context_window_exceeded": return "incomplete"
        case "refusal" | "schema_enforcement_failed": return "discard"
    raise RuntimeError(stop_reason)
"""

RAISE = 'raise ValueError(f"Unhandled stop reason: {stop_reason!r}")'

WRONG = [
    Wrong("defaults to finish", {RAISE: 'return "finish"'}, "never seen became a success"),
    Wrong("defaults to discard", {RAISE: 'return "discard"'}, "never seen became a guess"),
    Wrong("seven cases", {'"schema_enforcement_failed": "discard",': ""}, "This SDK also has"),
    Wrong("a pause runs tools", {'"resume"': '"run_tools"'}, "No tool of yours was asked for"),
    Wrong("returns the error", {"raise ValueError": "return ValueError"}, "`raise` it instead"),
    Wrong("raises without the value", {": {stop_reason!r}": ""}, "does not name"),
    Wrong("None is finished", {"STEPS = {": 'STEPS = {None: "finish",'}, "has not ended yet"),
]
