STEPS = {
    "end_turn": "finish",
    "tool_use": "run_tools",
    "pause_turn": "resume",
    "max_tokens": "incomplete",
    "model_context_window_exceeded": "incomplete",
    "stop_sequence": "marker",
    "refusal": "discard",
    "schema_enforcement_failed": "discard",
}


def next_step(stop_reason: str | None) -> str:
    if stop_reason not in STEPS:
        raise ValueError(f"Unhandled stop reason: {stop_reason!r}")
    return STEPS[stop_reason]
