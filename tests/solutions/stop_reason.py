from solutions import Wrong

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
