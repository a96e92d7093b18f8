from loopkit.lessons.review.predictions import (
    after_pause,
    agent_sdk,
    blank_records,
    empty_reply,
    ending_rule,
    forgotten_number,
    new_system_prompt,
    three_results,
    two_kinds_of_tool,
)
from loopkit.lessons.review.staging import (
    lookups,
    nightly_replies,
    production_model,
    saved_chat,
    search_and_lookup,
    try_rules,
    without,
)
from loopkit.lessons.review.widget import anki_export, flashcards, standing

__all__ = [
    "after_pause",
    "agent_sdk",
    "anki_export",
    "blank_records",
    "empty_reply",
    "ending_rule",
    "flashcards",
    "forgotten_number",
    "lookups",
    "new_system_prompt",
    "nightly_replies",
    "production_model",
    "saved_chat",
    "search_and_lookup",
    "standing",
    "three_results",
    "try_rules",
    "two_kinds_of_tool",
    "without",
]
