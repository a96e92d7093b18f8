from loopkit.kit import Card, Observation, PredictionSpec, text_of
from loopkit.lessons import DOCS


def third_against_first(seen: Observation) -> str | None:
    first, _, third = seen.exchanges
    growth = third.usage["input_tokens"] - first.usage["input_tokens"]
    size = "same" if growth == 0 else "more" if growth > 0 else "fewer"
    return f"{size}, {'name' if 'Ada' in text_of(third.response['content'], '') else 'no name'}"


same_client = PredictionSpec(
    question="One client sends these three requests. Compared with request 1, request 3 has:",
    options={
        "More input tokens, and the name in its reply": "more, name",
        "Equal input tokens, and no name in its reply": "same, no name",
        "Equal input tokens, and the name in its reply": "same, name",
    },
    topic="01.1",
    rests_on=["API"],
    judge=third_against_first,
    explanation=(
        "The API is stateless: the model reads only what is in the current request. The client object adds "
        "nothing to it. Requests 1 and 3 held the same single message, so for the model they were the "
        "same request.\n\n"
        "When an agent forgets something, look at the `messages` that your code sent."
    ),
    misconceptions={
        "same, name": "That would need a session on the server. The API has no sessions.",
        "more, name": "That would need the client to send the earlier messages again. It does not keep them.",
    },
    sources={"Working with messages": DOCS + "build-with-claude/working-with-messages"},
)


def nearest_multiple(seen: Observation) -> int | None:
    return next((multiple for multiple in (2, 3, 4, 1000) if abs(seen.value / multiple - 1) < 0.14), None)


longer_chat = PredictionSpec(
    question="Compared with a chat of 10 turns, a chat of 20 turns is billed in total for about:",
    options={
        "2 times the input tokens": 2,
        "3 times the input tokens": 3,
        "4 times the input tokens": 4,
        "1,000 times the input tokens": 1000,
    },
    topic="01.2",
    rests_on=["API"],
    judge=nearest_multiple,
    explanation=(
        "A chat twice as long has twice as many requests, and its average request is twice as large. "
        "So the total grows with the square of the number of turns.\n\n"
        "An agent pays in the same way: everything in its history is billed again in every later request. "
        "A short history costs less, and gives the model less unrelated text to read."
    ),
    misconceptions={
        2: "That would be true if only new text were billed. The old turns are input in every request.",
        3: "Old turns cost the full price each time, unless you turn on prompt caching.",
        1000: "That would need each turn to double the history. A turn only adds two messages to it.",
    },
    sources={"Context windows": DOCS + "build-with-claude/context-windows"},
)


CARDS = [
    Card(
        ["01.1", "review.2"],
        "You give your name in one request and ask for it in the next, on the same client. The model does "
        "not know it. Why?",
        "The API is stateless, and the client stores no messages. Send the whole conversation every time.",
    ),
    Card(
        ["01.2"],
        "Your chats double in length, and the input bill becomes about four times as high. Why?",
        "Each request sends all the earlier turns again, so total input grows with the square of the length.",
    ),
]
