from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anthropic import APIError
from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Attempt,
    Check,
    Exchange,
    Exercise,
    Scenario,
    Trial,
    call,
    exchanges,
    expect,
    expect_equal,
    overloaded,
    say,
    scenarios,
)
from loopkit.lessons.errors_and_retries.staged_clock import staged_clock
from loopkit.lessons.streaming.staging import REFUND_REPLY, REFUND_TOOL

NOTICE = "Starting again"
WHOLE = say(*REFUND_REPLY)
REQUEST: dict[str, Any] = {
    "model": DEFAULT_MODEL,
    "max_tokens": 500,
    "system": "You work at a help desk.",
    "tools": [REFUND_TOOL],
    "messages": [{"role": "user", "content": "Order A-104 was late."}],
}


@dataclass(frozen=True)
class Sent:
    attempt: Attempt
    shown: list[str]
    exchanges: list[Exchange]

    def reply(self) -> Message:
        reply = self.attempt.result()
        expect(isinstance(reply, Message), "Return the reply as a `Message`.", expected="Message", got=reply)
        assert isinstance(reply, Message)
        return reply


def send(trial: Trial, *staged: Scenario, then: Scenario | None = None, **changes: Any) -> Sent:
    client = trial.client(*staged, then=then)
    shown: list[str] = []
    with staged_clock(trial, trial.code["send"]):
        attempt = trial.attempt("send", client, shown.append, **(REQUEST | changes))
    if isinstance(attempt.error, NameError | TypeError | AttributeError):
        raise attempt.error  # A slip in the code, which advice about streams would hide.
    expect(all(isinstance(piece, str) for piece in shown), "Give `show` a string, such as `event.text`.")
    return Sent(attempt, shown, exchanges(client))


def streams_a_reply(trial: Trial) -> None:
    text, amount = f"Ticket {trial.random.randrange(9999)} is open. " * 4, trial.random.randrange(1, 99)
    sent = send(trial, then=say(text, call("refund", order="A-104", amount=amount)))
    reply = sent.reply()
    expect_equal(len(sent.exchanges), 1, "A stream that works needs one request.")
    request = sent.exchanges[0].request
    expect(request.get("stream"), "The request was not streamed. Use `client.messages.stream`.")
    expect_equal(
        {key: request.get(key) for key in REQUEST}, REQUEST, "Pass every argument in `request` to the API."
    )
    expect_equal(
        "".join(sent.shown), text, "`show` should get each piece of the text once, and nothing else."
    )
    expect(len(sent.shown) > 1, "`show` got the text all at once. Call it for each piece, as it arrives.")
    inputs = [block.input for block in reply.content if block.type == "tool_use"]
    expect_equal(inputs, [{"order": "A-104", "amount": amount}], "The reply should hold the whole call.")
    expect(not sent.exchanges[0].waited, "You waited, although no stream had broken.")


def expect_recovery(trial: Trial, broken: Scenario, advice: str) -> Sent:
    sent = send(trial, broken, WHOLE)
    expect(len(sent.exchanges) > 1, advice)
    expect_equal(sent.reply().stop_reason, "tool_use", "Return the reply of the stream that was whole.")
    first, second = sent.exchanges[:2]
    expect_equal(second.request, first.request, "Send the same request again, with nothing added.")
    return sent


def retries_an_error_event(trial: Trial) -> None:
    advice = (
        "After an `error` event, send the request again. The SDK raises `APIStatusError` for that event, "
        "not `OverloadedError`."
    )
    expect_recovery(trial, scenarios.stream_error(*REFUND_REPLY), advice)


def retries_a_broken_connection(trial: Trial) -> None:
    advice = "The connection broke in the stream. Catch `APIConnectionError` too, and send the request again."
    expect_recovery(trial, scenarios.stream_dropped(*REFUND_REPLY), advice)


def retries_an_early_end(trial: Trial) -> None:
    advice = (
        "The stream ended early with no exception. If the stop reason is `None`, or no `message_stop` "
        "arrived, send the request again."
    )
    for place in ({}, {"whole": True}, {"in_text": True}):
        expect_recovery(trial, scenarios.stream_ends_early(*REFUND_REPLY, **place), advice)
    advice = (
        "This stream ended before its first event, so `get_final_message()` raises `AssertionError`. "
        "Treat that as an early end too."
    )
    expect_recovery(trial, scenarios.stream_empty(), advice)


def announces_and_waits(trial: Trial) -> None:
    for failure in (scenarios.stream_error, scenarios.stream_ends_early):
        sent = expect_recovery(trial, failure(*REFUND_REPLY), "Send the request again after a broken stream.")
        parts = "".join(sent.shown).split(NOTICE)
        expect(
            len(parts) == 2,
            "Call `show(RESTART)` once before each new attempt. It tells the user why the text appears "
            "twice.",
        )
        expect(
            all(str(REFUND_REPLY[0]) in part for part in parts),
            "The text of each attempt should be shown as it arrives, with `RESTART` between the two "
            "attempts.",
        )
        expect(sent.exchanges[0].waited > 0, "Wait with `time.sleep` before you send the request again.")


def gives_up(trial: Trial) -> None:
    for failure in (scenarios.stream_error, scenarios.stream_ends_early):
        sent = send(trial, then=failure(*REFUND_REPLY))
        expect_equal(len(sent.exchanges), 3, "Every stream broke. Make three attempts in all.")
        expect(
            sent.attempt.error,
            "After the third broken stream, raise an exception. The loop would treat any value that you "
            "return as a whole reply.",
        )


def leaves_the_rest_alone(trial: Trial) -> None:
    for scenario, requests in [
        (scenarios.bad_request(), 1),
        (overloaded(), 3),
        (scenarios.dropped_connection(), 3),
    ]:
        sent = send(trial, then=scenario)
        expect_equal(
            len(sent.exchanges),
            requests,
            "This request failed before its stream opened, so the SDK has already retried it if a retry "
            "could help. Put your `try` inside the `with`.",
        )
        expect(
            isinstance(sent.attempt.error, APIError), "If no stream opens, do not catch the SDK's exception."
        )
    sent = send(trial, then=WHOLE, max_tokens=5)
    expect(
        len(sent.exchanges) == 1 and sent.reply().stop_reason == "max_tokens",
        "A reply that stops with `max_tokens` came in a whole stream. Return that reply, because the loop "
        "has a branch for `max_tokens`.",
    )


make = Exercise(
    name="streaming",
    needs=["send"],
    checks=[
        Check("Text is shown in pieces, and the whole reply comes back", streams_a_reply),
        Check("After an error event, the request is sent again", retries_an_error_event),
        Check("After a broken connection, the request is sent again", retries_a_broken_connection),
        Check("After a stream ends early, the request is sent again", retries_an_early_end),
        Check("Before a new attempt, `send` shows `RESTART` and waits", announces_and_waits),
        Check("After three broken streams, `send` raises an exception", gives_up),
        Check("Other errors and stop reasons are left to the loop", leaves_the_rest_alone),
    ],
    hints=[
        "Nest these, in this order: `for attempt in range(3)`, `with`, `try`, and `for event in stream`.",
        "One way is to return only at the `message_stop` event. Every other ending leads to the next "
        "attempt.",
        "`except anthropic.APIError` catches both an error event and a broken connection. Raise your own "
        "exception after the outer `for`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
