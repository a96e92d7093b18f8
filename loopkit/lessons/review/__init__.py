from loopkit.lessons.review.predictions import (
    after_pause,
    agent_sdk,
    blank_records,
    empty_reply,
    ending_rule,
    forgotten_number,
    three_results,
    two_kinds_of_tool,
)
from loopkit.lessons.review.staging import finished_runs, nightly_replies, production_model
from loopkit.lessons.review.widget import anki_export, flashcards, standing

__all__ = [
    "after_pause",
    "agent_sdk",
    "anki_export",
    "blank_records",
    "empty_reply",
    "ending_rule",
    "finished_runs",
    "flashcards",
    "forgotten_number",
    "nightly_replies",
    "production_model",
    "standing",
    "three_results",
    "two_kinds_of_tool",
]
