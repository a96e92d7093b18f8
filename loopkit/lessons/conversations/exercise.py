import json
from pathlib import Path
from typing import Any

from anthropic import Anthropic, BadRequestError

from loopkit.kit import (
    Check,
    Exercise,
    Mistake,
    Trial,
    exchanges,
    expect,
    expect_equal,
    say,
    text_of,
    thinking,
)

NAMES = ("Ada", "Grace", "Linus", "Radia", "Edsger", "Barbara")
TURNS = ["user", "assistant", "user", "assistant", "user"]
MESSAGE_SHAPE = "Each message is a dict with only a `role` and a `content`."


def chat(trial: Trial, client: Anthropic, history: list[Any], text: str) -> tuple[str, list[Any]]:
    before = len(exchanges(client))
    attempt = trial.attempt("chat", client, history, text)
    if isinstance(attempt.error, BadRequestError):
        raise Mistake(f"The API rejected your request: {exchanges(client)[-1].error}. {MESSAGE_SHAPE}")
    returned = attempt.result()
    expect_equal(len(exchanges(client)) - before, 1, "`chat` should send exactly one request.")
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    expect(
        is_pair and isinstance(returned[0], str) and isinstance(returned[1], list),
        "Return two things: the reply's text as a string, and the new history as a list.",
        expected=("Hello.", ["..."]),
        got=returned,
    )
    return returned[0], returned[1]


def returns_the_reply(trial: Trial) -> None:
    said = f"Your ticket is number {trial.random.randrange(1000, 9999)}."
    client, question = trial.client(say(said)), f"Which ticket is for seat {trial.random.randrange(99)}?"
    answer, _ = chat(trial, client, [], question)
    sent = text_of(exchanges(client)[-1].messages[-1]["content"], "")
    expect_equal(sent, question, "The last message of the request should hold `text`.")
    expect_equal(answer, said, "The first value should be the text of the reply.")


def reads_every_block(trial: Trial) -> None:
    parts = ["Your seat is ", f"{trial.random.randrange(10, 99)}."]
    advice = "This reply has several blocks. Get its text with `text_of(reply)`."
    try:
        answer, _ = chat(trial, trial.client(say(thinking("Find the seat."), *parts)), [], "Which seat?")
    except AttributeError:
        raise Mistake(advice) from None
    expect_equal(answer, "".join(parts), advice)


def keeps_chats_apart(trial: Trial) -> None:
    client = trial.client()
    question = f"Where is parcel {trial.random.randrange(1000, 9999)}?"
    chat(trial, client, [], question)
    chat(trial, client, [], "Hello")
    expect(
        question not in json.dumps(exchanges(client)[-1].messages),
        "The second chat's request holds the first chat's question. Both began with an empty `history`, so "
        "your function stores messages somewhere else, such as a global list.",
    )


def recalls_a_fact(trial: Trial) -> None:
    client, name = trial.client(), trial.random.choice(NAMES)
    history: list[Any] = []
    for text in (f"My name is {name}.", "I like trains.", "What is my name?"):
        answer, history = chat(trial, client, history, text)
    roles = [message["role"] for message in exchanges(client)[-1].messages]
    expect(len(roles) > 1, "Request 3 held one message. It should hold the whole history too.")
    expect("assistant" in roles, "The history has no `assistant` messages.", expected=TURNS, got=roles)
    expect_equal(roles, TURNS, "Request 3 should hold both earlier turns in order, then the new text.")
    expect(name in answer, f"The name {name} was given in turn 1, but request 3 no longer holds it.")


def grows_by_two(trial: Trial) -> None:
    said = f"Gate {trial.random.randrange(10, 99)}."
    client = trial.client(say(said))
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hello."}]
    passed_in = [dict(message) for message in history]
    _, longer = chat(trial, client, passed_in, "Which gate?")
    expect_equal(passed_in, history, "You changed the caller's list. Build a new one.")
    expect_equal(len(longer), 4, "The new history is the old one plus two messages.")
    expect_equal(longer[:2], history, "The new history should begin with the old one, unchanged.")
    for message, role, text in zip(longer[2:], ["user", "assistant"], ["Which gate?", said], strict=True):
        expect(
            isinstance(message, dict) and message.get("role") == role and text in str(message),
            f"The new history should end with the user's message, then the reply. {MESSAGE_SHAPE}",
            expected={"role": role, "content": text},
            got=message,
        )


make = Exercise(
    name="01-conversations",
    needs=["chat"],
    checks=[
        Check("The reply's text comes back", returns_the_reply),
        Check("The text of several blocks comes back", reads_every_block),
        Check("Two chats do not mix", keeps_chats_apart),
        Check("A fact from turn 1 is recalled in turn 3", recalls_a_fact),
        Check("The history grows by two, in a new list", grows_by_two),
    ],
    hints=[
        "The request needs everything in `history`, followed by one new user message.",
        "`history + [message]` makes a new list. `history.append(message)` changes the caller's.",
        "Return the list that you sent, plus an assistant message that holds `reply.content`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
