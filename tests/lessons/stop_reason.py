from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "A 200 that stops with `end_turn`", "second": "Gives you the new string"}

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
        moves={"Ending": "an unknown value"},
    ),
    Claim(
        "two branches answer on all but tool_use", "two-branches", r"^(?=.*tool_use run tools)(.*? answer){7}"
    ),
    Claim("six of those are wrong", "modify", "Wrong decisions: 6"),
    Claim(
        "a last branch that raises gets none wrong",
        "modify",
        r"end_turn answer.*Unhandled stop reason: refusal.*Wrong decisions: 0",
        edits={'return "answer"': LAST_BRANCH},
    ),
    Claim(
        "an error must name the stop reason",
        "modify",
        "Wrong decisions: 6",
        edits={"Unhandled stop reason: {reply.stop_reason}": "Unhandled"},
    ),
    Claim(
        "raising on everything is no solution",
        "modify",
        "Wrong decisions: 2",
        edits={"def decide(reply):": "def decide(reply):\n    raise RuntimeError(reply.stop_reason)"},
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
    raise NotImplementedError(f"No step for {stop_reason}")
"""

RAISE = 'raise ValueError(f"Unhandled stop reason: {stop_reason!r}")'

WRONG = [
    Wrong("defaults to finish", {RAISE: 'return "finish"'}, "returned `'finish'` for the unknown"),
    Wrong("defaults to discard", {RAISE: 'return "discard"'}, "returned `'discard'` for the unknown"),
    Wrong(
        "seven cases",
        {'"schema_enforcement_failed": "discard",': ""},
        "is in the table, but your code raised",
    ),
    Wrong("a pause runs tools", {'"resume"': '"run_tools"'}, "called none of your tools"),
    Wrong("returns the error", {"raise ValueError": "return ValueError"}, "`raise` it instead"),
    Wrong("raises without the value", {": {stop_reason!r}": ""}, "does not name"),
    Wrong("None is finished", {"STEPS = {": 'STEPS = {None: "finish",'}, "has not ended yet"),
]
