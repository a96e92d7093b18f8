from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def what_moved(seen: Observation) -> str | None:
    small, large = seen.value
    if large.output_tokens == 4000:
        return "reserved"
    if large.input_tokens != small.input_tokens:
        return "prompted" if large.input_tokens > small.input_tokens else None
    # A live model words its greeting differently each time, so only a clear change counts.
    growth = large.output_tokens / small.output_tokens
    return "longer" if growth > 2 else "same" if growth >= 0.5 else None


first_prediction = PredictionSpec(
    question="You raise `max_tokens` from 100 to 4,000 and send the same greeting. In `usage`:",
    options={
        "The output count becomes 4,000": "reserved",
        "The output count grows somewhat": "longer",
        "Both counts stay about level": "same",
        "The input count grows somewhat": "prompted",
    },
    topic="02.1",
    rests_on=["API"],
    judge=what_moved,
    explanation=(
        "`max_tokens` is the point at which the server cuts a reply off. One that ends sooner never meets "
        "it, and `usage` counts only what was read and written.\n\n"
        "So leave room. A generous limit costs nothing until it is used, while a tight one buys you half "
        "an answer that you still pay for."
    ),
    misconceptions={
        "reserved": "The limit reserves nothing. You are billed for tokens written, not for room.",
        "longer": "The limit is not a length to aim for. For a longer reply, ask in the prompt.",
        "prompted": "The limit is a setting for the server. It is not added to the prompt.",
    },
    sources={"Messages API reference": DOCS + "api/messages"},
)


def fate_of_the_turn(seen: Observation) -> str | None:
    if isinstance(seen.error, TypeError) and len(seen.exchanges) == 1:
        return "not sent"
    earlier, later = seen.exchanges
    if later.status != 200:
        return "rejected" if "Extra inputs" in later.error else None
    added = later.usage["input_tokens"] - earlier.usage["input_tokens"]
    return "converted" if added > earlier.usage["output_tokens"] / 2 else "skipped"


second_prediction = PredictionSpec(
    question="You append the response object itself to `messages` and call again. You get:",
    options={
        "A 200, with the reply read as a turn": "converted",
        "A 200, with that turn left out": "skipped",
        "A `TypeError` before anything is sent": "not sent",
        "A 400 about an extra field": "rejected",
    },
    topic="02.2",
    rests_on=["SDK", "API"],
    judge=fate_of_the_turn,
    explanation=(
        "The SDK sent the whole object, with its `id`, `usage` and the rest. A message in a request has "
        "no such fields, and the API names the first one that it meets. Read `messages.1.id` as a path: "
        "the message at index 1, field `id`.\n\n"
        'Append `{"role": "assistant", "content": reply.content}`, or `reply.to_param()`, which builds '
        "the same thing."
    ),
    misconceptions={
        "converted": "The SDK turns an object into JSON, but it does not trim the object to fit.",
        "skipped": "The API does not skip what it cannot use. One unknown field fails the whole request.",
        "not sent": "The SDK's types are for your editor. It does not check what is inside `messages`.",
    },
    sources={"Messages API reference": DOCS + "api/messages"},
)


CARDS = [
    Card(
        ["02.1"],
        "Replies are about 50 tokens long. You raise `max_tokens` from 200 to 4,000. "
        "What happens to the bill?",
        "Nothing. The limit is a ceiling, and you pay for the tokens that are really read and written.",
    ),
    Card(
        ["02.2"],
        "A 400 says `messages.1.id: Extra inputs are not permitted`. What did the loop append?",
        "The whole response object. Append its role and its `content` only, or use `to_param()`.",
    ),
]
