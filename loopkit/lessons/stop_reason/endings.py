"""The right response to each stop reason, for the widget and for the checks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    step: str
    why: str


ACTIONS = {
    "end_turn": Action("finish", "The model has finished its turn, so give its text to the user."),
    "tool_use": Action("run_tools", "The model is waiting. Run its calls and send back the results."),
    "pause_turn": Action(
        "resume", "The model called none of your tools. The API has not finished its own work."
    ),
    "refusal": Action(
        "discard", "The request was declined. Discard any partial text and report the refusal."
    ),
    "max_tokens": Action("incomplete", "The reply was cut off at your limit. Report that it is incomplete."),
    "model_context_window_exceeded": Action(
        "incomplete", "The context window became full. Report that the reply is incomplete."
    ),
    "stop_sequence": Action(
        "marker", "The reply ended at a string that you chose, perhaps too early. Report which string it was."
    ),
    "schema_enforcement_failed": Action(
        "discard",
        "The output does not fit your schema. Discard the reply and run none of its calls.",
    ),
}
UNKNOWN = Action("raise", "You cannot know what this value means. Stop, and name it in the error.")
