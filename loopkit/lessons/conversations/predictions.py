from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def third_against_first(seen: Observation) -> str:
    first, _, third = seen.value
    return "equal" if third == first else "higher" if third > first else "lower"


first_prediction = PredictionSpec(
    question="One client sends the same question three times. The third call's input tokens are:",
    options={
        "Higher than the first call's": "higher",
        "Equal to the first call's": "equal",
        "Lower than the first call's": "lower",
    },
    topic="01.1",
    rests_on=["API"],
    judge=third_against_first,
    explanation=(
        "Each request held one message, so the model read one message each time. The API is stateless: "
        "a reply depends on its own request and on nothing that came before. The client object adds "
        "nothing either. It holds your key and a pool of connections.\n\n"
        "So when input grows during a run, look at your own `messages` list."
    ),
    misconceptions={
        "higher": "That would need the client or the server to keep the earlier calls. Neither does.",
        "lower": "Prompt caching exists, but you ask for it with `cache_control`, and only for long prompts.",
    },
    sources={"Working with messages": DOCS + "build-with-claude/working-with-messages"},
)


def nearest_multiple(seen: Observation) -> int | None:
    return next((multiple for multiple in (2, 3, 4, 1000) if abs(seen.value / multiple - 1) < 0.14), None)


second_prediction = PredictionSpec(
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
        "Each request grows by a fixed step, so the total grows with the square of the number of turns.\n\n"
        "An agent pays in the same way. Whatever enters its history early is billed again on every later "
        "call, and the model has to read past it each time, so a lean history helps quality as well as cost."
    ),
    misconceptions={
        2: "That would hold if only new text were billed. The old turns are input again on every call.",
        3: "Resent turns get no discount unless you set up prompt caching. They cost the full price.",
        1000: "That would need each turn to double the history. A turn only adds two messages to it.",
    },
    sources={"Context windows": DOCS + "build-with-claude/context-windows"},
)


CARDS = [
    Card(
        ["01.1", "review.2"],
        "You give your name in one call and ask for it in the next, on the same client. It does not know. "
        "Why?",
        "The API is stateless, and the client keeps no messages. Send the whole conversation every time.",
    ),
    Card(
        ["01.2"],
        "Your chats double in length, and the input bill roughly quadruples. Where does it go?",
        "Each request resends all the earlier turns, so total input grows with the square of the length.",
    ),
]
