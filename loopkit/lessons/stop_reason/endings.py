"""The right response to each stop reason, for the widget and for the checks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    step: str
    why: str


ACTIONS = {
    "end_turn": Action("finish", "The model has finished, so its text is the answer."),
    "tool_use": Action("run_tools", "The model is waiting. Run its calls and send back the results."),
    "pause_turn": Action(
        "resume", "No tool of yours was asked for. Send the turn back so the API can go on."
    ),
    "refusal": Action("discard", "The request was declined. Drop any partial text and tell your caller."),
    "max_tokens": Action("incomplete", "Your limit cut the reply short. Say so, or retry with more room."),
    "model_context_window_exceeded": Action(
        "incomplete", "The context window filled up in mid-reply. Say so, or retry with less input."
    ),
    "stop_sequence": Action("marker", "One of your markers ended the reply. `stop_sequence` says which."),
    "schema_enforcement_failed": Action(
        "discard",
        "This SDK also has `schema_enforcement_failed`; discard that reply and run none of its calls.",
    ),
}
UNKNOWN = Action("raise", "You cannot know what this value means. Stop, and name it in the error.")
