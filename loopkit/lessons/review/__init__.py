from loopkit.lessons.review.predictions import NOTES
from loopkit.lessons.review.staging import finished_runs, nightly_replies, production_model
from loopkit.lessons.review.widget import anki_export, flashcards, standing

__all__ = [
    "NOTES",
    "anki_export",
    "finished_runs",
    "flashcards",
    "nightly_replies",
    "production_model",
    "standing",
]
