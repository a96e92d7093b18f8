from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def what_changed(seen: Observation) -> str | None:
    small, large = (exchange.usage for exchange in seen.exchanges)
    if large["output_tokens"] == 4000:
        return "reserved"
    if large["input_tokens"] != small["input_tokens"]:
        return "prompted" if large["input_tokens"] > small["input_tokens"] else None
    # A live model words its greeting differently each time, so only a clear change counts.
    growth = large["output_tokens"] / small["output_tokens"]
    return "longer" if growth > 2 else "same" if growth >= 0.5 else None


higher_limit = PredictionSpec(
    question="You raise `max_tokens` from 100 to 4,000 and send the same greeting. In `usage`:",
    options={
        "The output count becomes 4,000": "reserved",
        "The output count grows somewhat": "longer",
        "Both counts stay about equal": "same",
        "The input count grows somewhat": "prompted",
    },
    topic="02.1",
    rests_on=["API"],
    judge=what_changed,
    explanation=(
        "`max_tokens` is the point at which the server cuts a reply off. It has no effect on a reply that "
        "ends sooner, and `usage` counts only what was read and written.\n\n"
        "So set a high limit, because the unused part is free. With a low limit, you can pay for a reply "
        "that was cut off."
    ),
    misconceptions={
        "reserved": "The limit reserves nothing. You pay for the tokens that the model writes.",
        "longer": "The model does not try to reach the limit. For a longer reply, ask in the prompt.",
        "prompted": "The limit is a setting for the server. It is not added to the prompt.",
    },
    sources={"Messages API reference": DOCS + "api/messages"},
)


def second_against_first(seen: Observation) -> str | None:
    first, second = seen.exchanges
    if second.status != 200:
        return "rejected" if second.status == 400 else None
    growth = second.usage["input_tokens"] - first.usage["input_tokens"]
    return "more" if growth > 0 else "fewer" if growth < 0 else None


system_prompt_once = PredictionSpec(
    question="Request 2 has the whole history, but not the long system prompt. It gets:",
    options={
        "A 200, with more input tokens than request 1": "more",
        "A 200, with fewer input tokens than request 1": "fewer",
        "A 400, because the system prompt is now missing": "rejected",
    },
    topic="02.2",
    rests_on=["API"],
    judge=second_against_first,
    explanation=(
        "The system prompt is not part of `messages`, and the API does not store it. In request 2 the "
        "model did not read your instructions, and no error told you so.\n\n"
        "Send the same `system` in every request of a conversation. You pay for it each time."
    ),
    misconceptions={
        "more": "The history grew by two short messages, but the long system prompt was not sent again.",
        "rejected": "`system` is optional, and the API has no record of request 1 to compare with.",
    },
    evidence=(
        "This is the result on Haiku 4.5. Some newer models do reject a changed `system`, when the history "
        "holds their reasoning. Notebook 6 shows that case."
    ),
    sources={"Working with messages": DOCS + "build-with-claude/working-with-messages"},
)


CARDS = [
    Card(
        ["02.1"],
        "Replies are about 50 tokens long. You raise `max_tokens` from 200 to 4,000. "
        "What happens to the bill?",
        "Nothing. `max_tokens` is only an upper limit. You pay for the tokens that are read and written.",
    ),
    Card(
        ["02.2"],
        "An assistant follows its system prompt in the first reply, and ignores it in all later ones. "
        "What do you check?",
        "That every request has `system`. It is not part of `messages`, and the API does not store it.",
    ),
    Card(
        ["02.2"],
        "A 400 says `messages.1.id: Extra inputs are not permitted`. What did the loop append?",
        "The whole response object. Append its role and its `content` only, or use `to_param()`.",
    ),
]
