import re

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

REFUSALS = DOCS + "build-with-claude/refusals-and-fallback"


def status_and_usage(seen: Observation) -> int | str | None:
    last = seen.exchanges[-1]
    if seen.error:
        return last.status
    if last.stop_reason != "refusal":
        return None
    return "counted" if last.usage["input_tokens"] or last.usage["output_tokens"] else "zero"


first_prediction = PredictionSpec(
    question="The model starts to reply and then declines. Your client sees:",
    options={
        "400, an exception, no usage record": 400,
        "403, an exception, no usage record": 403,
        "200, no exception, tokens counted": "counted",
        "200, no exception, usage all zero": "zero",
    },
    topic="14.1",
    rests_on=["API", "staged"],
    judge=status_and_usage,
    explanation=(
        "The API accepted the request and ran the model, so as far as HTTP goes this is a success. "
        "No exception fires, and the reply even has text. Only `stop_reason` and `stop_details` tell you "
        "that those words are no answer. Throw them away.\n\n"
        "A cell can see tokens, but not a bill. By the docs, a refusal partway through is always charged."
    ),
    misconceptions={
        400: "A 400 says that the request is malformed. This one was valid, and an answer began.",
        403: "A 403 is about what your key may use. It is never the verdict on what a reply says.",
        "zero": "The model read the input and wrote some output before it was stopped. Both are counted.",
    },
    differs="It says that every refusal is billed. Before any output, some categories are free.",
    sources={"Refusals and fallback": REFUSALS, "What is billed": REFUSALS + "/pricing"},
)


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


second_prediction = PredictionSpec(
    question="Ticket T-2 is declined before any output. Its record holds:",
    options={
        "A short apology": "apology",
        "The policy category": "category",
        "Nothing, as the job raises": "raises",
        "An empty string": "empty",
    },
    topic="14.2",
    rests_on=["API", "staged"],
    judge=kind_of_record,
    explanation=(
        "The content was `[]`, and joining no blocks gives an empty string. The job saved that.\n\n"
        "Three tickets went in, three records came out, and every status was 200. The blank one looks like "
        "a ticket with nothing worth saying. In a batch of thousands you find out weeks later, when "
        "somebody's totals do not add up. That is why a refusal needs a branch of its own."
    ),
    misconceptions={
        "apology": "An apology is text that the model writes. Here it was stopped before its first word.",
        "category": "The category is in `stop_details`, beside the content. This job never looks there.",
        "raises": "`content[0]` would raise. A join over an empty list is perfectly good Python.",
    },
    sources={"Troubleshooting refusals": REFUSALS + "/troubleshooting"},
)


CARDS = [
    Card(
        ["14.1", "review.8"],
        "A reply has some text and a call, and stops with `refusal`. What do you do with it?",
        "Show nothing, run nothing and store nothing. It is a 200, and it is billed. "
        "Read `stop_details`, then fall back or escalate.",
    ),
    Card(
        ["14.2", "review.8"],
        "A batch job reports no errors, yet some of its records are empty strings. What do you check?",
        "The stop reasons. A refusal before any output has no blocks, and joining no blocks gives an empty "
        "string.",
    ),
]
