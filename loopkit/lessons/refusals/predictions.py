import re

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

REFUSALS = DOCS + "build-with-claude/refusals-and-fallback"


def kind_of_record(seen: Observation) -> str | None:
    refused = [exchange.response for exchange in seen.exchanges if exchange.stop_reason == "refusal"]
    if not refused:
        return None
    if seen.error:
        return "raises"
    if seen.value == "":
        return "empty"
    category = refused[0]["stop_details"]["category"]
    if category and category in seen.value:
        return "category"
    return "apology" if re.search("sorry|cannot|can't", seen.value, re.IGNORECASE) else None


record_of_a_refusal = PredictionSpec(
    question="The classifier refuses ticket T-2 when it reads the request. The record for T-2 holds:",
    options={
        "A short apology": "apology",
        "The policy category": "category",
        "Nothing, as the job raises": "raises",
        "An empty string": "empty",
    },
    topic="14.1",
    rests_on=["API", "staged"],
    judge=kind_of_record,
    explanation=(
        "The model had written nothing, so the content was `[]`. Joining no blocks gives an empty string, "
        "and the job saved that.\n\n"
        "Three tickets gave three records, and every status was 200. Among thousands of records, nobody "
        "notices an empty one for weeks. That is why a refusal needs its own branch."
    ),
    misconceptions={
        "apology": "An apology would be output, and the model was stopped before its first word.",
        "category": "The category is in `stop_details`, beside the content. This job never looks there.",
        "raises": "`content[0]` would raise. Joining an empty list raises nothing.",
    },
    sources={"Troubleshooting refusals": REFUSALS + "/troubleshooting"},
)


def ending_of_the_second_ticket(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    return "rejected" if last.status == 400 else last.stop_reason


question_after_a_refusal = PredictionSpec(
    question="The first request is refused, and its reply is not stored. The request for T-3 gets:",
    options={
        "A refusal, like the first one": "refusal",
        "A summary of the laptop ticket": "end_turn",
        "A 400, for two user messages": "rejected",
    },
    topic="14.2",
    rests_on=["API", "staged"],
    judge=ending_of_the_second_ticket,
    explanation=(
        "The reply was left out, but the refused ticket stayed in `messages`. The second request sent it "
        "again, and a classifier reads the whole request. So every later ticket in this chat can be "
        "refused.\n\n"
        "After a refusal, remove the question too."
    ),
    misconceptions={
        "end_turn": "T-3 was not sent alone. The request held both tickets.",
        "rejected": "The API accepts two user messages in a row, and joins them into one turn.",
    },
    evidence="The documentation says that this can happen. The staged help desk always does it.",
    sources={"Refusals and fallback": REFUSALS},
)


CARDS = [
    Card(
        ["14.1", "review.8"],
        "A reply has some text and a call, and stops with `refusal`. What do you do with it?",
        "Do not show it, run it or store it. Read `stop_details`, then try a fallback model or ask a person.",
    ),
    Card(
        ["14.1", "review.8"],
        "A nightly job reports no errors, but some of its records are empty strings. What do you check?",
        "The stop reasons. A refusal before any output has no blocks, and joining no blocks gives an empty "
        "string.",
    ),
    Card(
        ["14.2"],
        "After one refusal, a chat refuses harmless questions too. Why?",
        "The refused question is still in the history, so every request sends it again. Remove it.",
    ),
]
