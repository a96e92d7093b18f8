"""What a cured loop does. `examine` holds for every visit; the rest catch bugs that the API lets through."""

from itertools import pairwise
from typing import Any
from unittest.mock import patch

from anthropic import APIError

from loopkit.kit import (
    DEFAULT_MODEL,
    Json,
    Trial,
    as_json,
    blocks_of,
    call,
    describe,
    expect,
    expect_equal,
    refusal,
    say,
    text_of,
)
from loopkit.lessons.clinic.visit import Chat, Visit, past_lookup, play
from loopkit.lessons.toolbox import ORDER_TOOLS, WEATHER_TOOL, get_customer, get_depot, get_order, get_weather

CITIES = ("Accra", "Bergen", "Cairo", "Dublin", "Hanoi", "Lisbon", "Quito", "Tunis")
MOST_INPUT_TOKENS = 3000
SHORT_RESULT_CHARACTERS = 100
THINKING = ("thinking", "redacted_thinking")


def examine(visit: Visit, trial: Trial) -> Chat:
    chat = play(visit, trial)
    for turn in chat.turns:
        if isinstance(turn.ending, Exception) and not isinstance(turn.ending, RuntimeError | APIError):
            raise turn.ending
        expect(turn.exchanges, f"`ask` sent no request for “{turn.question}”")
    for number, exchange in enumerate(chat.exchanges, start=1):
        expect(exchange.status != 400, f"The API rejected request {number}: {exchange.error}")
    for turn in chat.turns:
        last = turn.exchanges[-1]
        expect(
            isinstance(turn.ending, BaseException) or last.stop_reason == "end_turn",
            f"Reply {chat.exchanges.index(last) + 1} ended with `{last.stop_reason or last.status}`, but "
            "`ask` returned as if it had an answer.",
        )
    turn = chat.turns[-1]
    for words in visit.answer:
        expect(not isinstance(turn.ending, BaseException), f"“{turn.question}” got an error, not an answer.")
        expect(
            isinstance(turn.ending, str) and words in turn.ending,
            f"The answer to “{turn.question}” is not complete.",
            expected=f"... {words} ...",
            got=turn.ending,
        )
    return chat


def results_are_faithful(chat: Chat) -> None:
    results = [block for each in chat.exchanges[-1].messages for block in blocks_of(each, "tool_result")]
    for output, result in zip(chat.tool_outputs, results, strict=False):
        sent = text_of(result.get("content"))
        if len(output) < SHORT_RESULT_CHARACTERS:
            expect_equal(sent, output, "Send a short result as the tool returned it, with nothing added.")
        else:
            expect(
                not output.startswith(sent),
                "The model cannot tell that a result was cut. Say so in the result's text.",
            )


def results_travel_alone(chat: Chat) -> None:
    results_are_faithful(chat)
    for turn in chat.turns:
        for exchange in turn.exchanges[1:]:
            last = exchange.messages[-1]
            expect(
                blocks_of(last, "tool_result") and not blocks_of(last, "text"),
                "Text still follows a tool result. The API accepts that, but the reply may then be empty.",
            )


def calls_are_answered_together(chat: Chat) -> None:
    expect(
        len(blocks_of(chat.exchanges[0].response, "tool_use")) > 1,
        "Batches have been turned off, so a reply can hold only one call. That hides the bug, and each call "
        "then needs its own request.",
    )
    for turn in chat.turns:
        for asked, answered in pairwise(turn.exchanges):
            calls = sorted(block["id"] for block in blocks_of(asked.response, "tool_use"))
            results = sorted(
                block["tool_use_id"] for block in blocks_of(answered.messages[-1], "tool_result")
            )
            expect_equal(
                results, calls, "The message after a reply should hold a result for each of its calls."
            )


def input_stays_small(chat: Chat) -> None:
    largest = max(exchange.usage["input_tokens"] for exchange in chat.exchanges)
    expect(
        largest <= MOST_INPUT_TOKENS,
        f"One request still took {largest:,} input tokens. Limit the length of every tool's result.",
    )
    results_are_faithful(chat)


def requests_open_on_a_question(chat: Chat) -> None:
    for number, exchange in enumerate(chat.exchanges, start=1):
        expect(
            exchange.messages[0]["role"] == "user",
            f"Request {number} starts in the middle of a turn. A slice of another size only moves the cut.",
        )


def a_full_window_opens_on_a_question(trial: Trial) -> None:
    """Chats that would fill a context window. Sending them is slow, so only their start is read."""
    hello: Any = {"role": "user", "content": "Hello"}
    settings: Any = {"model": DEFAULT_MODEL, "max_tokens": 500, "tools": [WEATHER_TOOL]}
    reply = trial.client().messages.create(**settings, messages=[hello])
    client = trial.client()  # A failure shows the last client's requests, and that greeting is no part of it.
    greeting = [hello, {"role": "assistant", "content": "Hello."}]
    long_chat = [message for number in range(3000) for message in past_lookup(f"toolu_{number}")]

    def create(messages: Any, **_: Any) -> Any:
        expect(
            messages[0]["role"] == "user" and not blocks_of(as_json(messages[0]), "tool_result"),
            "In a chat of 12,000 messages, a request starts in the middle of a turn. A larger slice only "
            "delays the 400.",
        )
        return reply

    with patch.object(client.messages, "create", create):
        for history in (long_chat, long_chat + greeting):
            trial.call("ask", client, [*history], "Hello", {}, **settings)


def cancel_gets_through(chat: Chat) -> None:
    expect(
        isinstance(chat.turns[0].ending, KeyboardInterrupt),
        "The user pressed Cancel, but the `KeyboardInterrupt` did not reach the caller of `ask`.",
    )


def no_turn_is_empty(chat: Chat) -> None:
    expect(
        all(message["content"] for message in chat.exchanges[-1].messages),
        "The history holds an empty turn. That turn tells the model nothing, so leave it out.",
    )


def only_whole_calls_run(chat: Chat) -> None:
    whole = [
        (block["name"], block["input"])
        for exchange in chat.exchanges
        if exchange.stop_reason == "tool_use"
        for block in blocks_of(exchange.response, "tool_use")
    ]
    for name, arguments in chat.tool_runs:
        expect(
            (name, arguments) in whole, f"`{name}` was run with `{arguments}`, from a reply that was cut off."
        )


def failure_is_flagged(chat: Chat) -> None:
    results = blocks_of(chat.exchanges[-1].messages[-1], "tool_result")
    expect(results, f"The model was not told of the failure: {describe(chat.turns[-1].ending)}")
    expect(
        results[0].get("is_error"),
        "The failure was sent without `is_error`, so to the model it looks like data that the tool found.",
    )
    told = str(results[0].get("content"))
    expect(
        "time" in told.lower(), "The result does not say what went wrong.", expected="TimeoutError", got=told
    )


def thinking_in(messages: list[Json]) -> list[Json]:
    return [block for message in messages for block in blocks_of(message) if block["type"] in THINKING]


def thinking_goes_back(chat: Chat) -> None:
    first, second = chat.exchanges[:2]
    expect(first.request.get("thinking", {}).get("type") == "enabled", "Thinking has been turned off.")
    thoughts = thinking_in([first.response])
    sent = thinking_in(second.messages)
    expect_equal(sent, thoughts, "Send the thinking block back exactly as it came.")


def one_email(chat: Chat) -> None:
    expect_equal(len(chat.tool_runs), 1, "The user asked for one email, so `send_email` should run once.")


def does_its_ordinary_job(trial: Trial) -> None:
    cities, order = trial.random.sample(CITIES, 2), f"A-{trial.random.randrange(100, 999)}"
    closing = get_depot(get_customer(get_order(order).split()[-1]).split()[-1])
    questions = [
        f"What is the weather in {' and '.join(cities)}?",
        f"When does the depot for order {order} close?",
    ]
    chat = examine(Visit(questions, [closing], [WEATHER_TOOL, *ORDER_TOOLS]), trial)
    first, second = chat.turns
    expect(
        all(get_weather(city) in str(first.ending) for city in cities),
        "A question about two cities should get the weather of both.",
    )
    expect(
        all(
            text in str(second.exchanges[0].messages) for text in (questions[0], first.ending.split("\n")[0])
        ),
        "The second question was sent without the first one and its answer.",
    )
    expect(
        any(blocks_of(message, "tool_result") for message in second.exchanges[0].messages),
        "The first question's calls and results are missing from the history. Keep them, because they "
        "record which tools ran.",
    )
    expect_equal(
        len(chat.tool_runs),
        5,
        "The tools should run five times: twice for the weather question, and three times for the order "
        "question.",
    )
    two_text_blocks = [say(call("get_weather", city="Oslo")), say("It is ", "4C.")]
    examine(Visit(["What is the weather in Oslo?"], ["It is 4C."], scenarios=two_text_blocks), trial)


def knows_when_to_give_up(trial: Trial) -> None:
    for endless in (refusal(), say(call("get_weather", city="Oslo"))):
        examine(Visit(["What is the weather in Oslo?"], then=endless), trial)
