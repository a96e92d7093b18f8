import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from anthropic import APIError

from loopkit.kit import (
    DEFAULT_MODEL,
    Attempt,
    Exchange,
    Exercise,
    Json,
    Scenario,
    Trial,
    call,
    exchanges,
    expect,
    expect_equal,
    say,
    scenarios,
)
from loopkit.lessons.loop_checks import new_answer, run_loop, taught_in
from loopkit.lessons.stop_sequences.exercise import make as previous

NOTEBOOK = "17-errors-and-retries"
ATTEMPTS = 4
LET_IT_THROUGH = "When trying again is over, let the SDK's error through to the caller."


@contextmanager
def staged_clock() -> Iterator[list[float]]:
    """A list to take the waits. A real `time.sleep` in this thread ends the check before it starts."""

    def watch(_: object, event: str, function: object) -> None:
        if function is time.sleep:
            expect(
                event != "c_call", "Your code really slept. Pass `sleep` along, and wait only by calling it."
            )

    before = sys.getprofile()
    sys.setprofile(watch)  # Patching would miss `sleep=time.sleep`, which was bound when the cell ran.
    waits: list[float] = []
    try:
        yield waits
    finally:
        sys.setprofile(before)
    expect(
        all(isinstance(wait, int | float) for wait in waits),
        "`sleep` takes a number. A header's value is a string, so pass it through `float`.",
    )


def send(
    trial: Trial, *staged: Scenario, then: Scenario | None = None, **keywords: Any
) -> tuple[Attempt, list[Exchange], list[float]]:
    client = trial.client(*staged, then=then)
    request = {"model": DEFAULT_MODEL, "max_tokens": 100, "messages": [{"role": "user", "content": "Hello"}]}
    with staged_clock() as waits:
        attempt = trial.attempt("send", client, request, sleep=waits.append, **keywords)
    if attempt.error and not isinstance(attempt.error, APIError):
        expect(not isinstance(attempt.error.__context__, APIError), LET_IT_THROUGH)
        attempt.result()
    return attempt, exchanges(client), waits


def expect_no_hidden_retries(sent: list[Exchange], attempts: int) -> None:
    expect(
        len(sent) <= attempts or not any(exchange.waited for exchange in sent),
        f"{attempts} attempts became {len(sent)} requests, because the SDK retries inside each of yours.",
    )


def reply_comes_back(trial: Trial) -> None:
    for scenario in (say(new_answer(trial)), scenarios.refusal()):
        attempt, sent, waits = send(trial, then=scenario)
        expect(len(sent) == 1 and not waits, "A 200 needs one request and no wait, whatever its stop reason.")
        returned = getattr(attempt.result(), "id", None)
        expect(returned == sent[0].response["id"], "`send` should return the reply that the SDK gave it.")


def attempts_are_bounded(trial: Trial) -> None:
    attempts = trial.random.choice([3, 5])
    attempt, sent, waits = send(trial, then=scenarios.overloaded(), attempts=attempts)
    expect(len(sent) > 1 or not waits, "You waited, but never tried again.")
    expect_no_hidden_retries(sent, attempts)
    expect_equal(len(sent), attempts, f"With `attempts={attempts}`, a 529 gets that many requests.")
    expect(attempt.error, LET_IT_THROUGH)


def passing_trouble(trial: Trial) -> None:
    troubles = {
        "A 429": scenarios.rate_limit(),
        "A 500": scenarios.server_error(),
        "A 529": scenarios.overloaded(),
        "A dropped connection, which is no `APIStatusError`,": scenarios.dropped_connection(),
    }
    for trouble, scenario in troubles.items():
        attempt, sent, waits = send(trial, scenario, say(new_answer(trial)))
        expect(len(sent) == 2 and attempt.value, f"{trouble} can pass. Try again, and return that reply.")
        expect(sum(waits) > 0, f"{trouble} calls for a wait: call `sleep` before you try again.")


def lasting_trouble(trial: Trial) -> None:
    for scenario in (scenarios.bad_request(), scenarios.bad_key()):
        attempt, sent, _ = send(trial, then=scenario)
        expect(
            len(sent) == 1,
            f"The same bad request failed {len(sent)} times. Waiting does not cure a {sent[0].status}.",
        )
        expect(attempt.error, f"A {sent[0].status} should reach the caller as the SDK's error.")


def retry_after(trial: Trial) -> None:
    seconds = trial.random.randrange(20, 50)
    _, _, waits = send(trial, scenarios.rate_limit(seconds), say(new_answer(trial)))
    expect(
        sum(waits) >= seconds,
        "The 429 said how many seconds to wait, in its `retry-after` header, and you came back sooner.",
        expected=seconds,
        got=sum(waits),
    )


def trouble_after_a_write(trial: Trial) -> None:
    answer = new_answer(trial)
    note = call("save_note", title="Shelf", text=answer)

    def write_then_answer(request: Json) -> Json:
        return say(note if len(request["messages"]) == 1 else answer).respond(request)

    troubles = [scenarios.rate_limit(), scenarios.overloaded(), scenarios.dropped_connection()]
    trial.random.shuffle(troubles)
    with staged_clock() as waits:
        run = run_loop(
            trial,
            say(note),
            *troubles,
            then=Scenario("say", write_then_answer),
            sleep=waits.append,
            max_calls=2,
        )
    expect(
        len(run.ran) < 2, "The note was saved more than once. Repeat the failed request, not the whole run."
    )
    run.answers(
        answer,
        "Three attempts failed and the fourth would have worked. Send every request through `send`, and do "
        "not count failed attempts toward `max_calls`.",
    )


def trouble_without_end(trial: Trial) -> None:
    for scenario, requests in ((scenarios.bad_request(), 1), (scenarios.overloaded(), ATTEMPTS)):
        with staged_clock() as waits:
            run = run_loop(trial, then=scenario, sleep=waits.append)
        expect(isinstance(run.attempt.error, APIError), LET_IT_THROUGH)
        expect_no_hidden_retries([*run.exchanges], requests)
        status = run.exchanges[0].status
        expect_equal(
            len(run.exchanges), requests, f"Every request got a {status}. Raise after request {requests}."
        )


make = Exercise(
    name=NOTEBOOK,
    needs=[*previous.needs, "send"],
    checks=[
        *taught_in(
            NOTEBOOK,
            {
                "`send` returns a reply, even a refusal": reply_comes_back,
                "`attempts` bounds the requests": attempts_are_bounded,
                "`send` tries again when that can help": passing_trouble,
                "`send` raises at once when it cannot": lasting_trouble,
                "`send` honours `retry-after`": retry_after,
            },
        ),
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "The loop recovers, and no tool runs twice": trouble_after_a_write,
                "An error that lasts reaches the caller": trouble_without_end,
            },
        ),
    ],
    hints=[
        "Loop over the attempts, with `return client.messages.create(**request)` inside a `try`. Make the "
        "`max_retries=0` client first.",
        "Catch two classes. `APIConnectionError` is always worth another try. `APIStatusError` is when "
        "`error.status_code` is 429, or 500 and up. Otherwise, and on the last attempt, `raise`.",
        'The wait is `float(error.response.headers.get("retry-after", 2**attempt))`; a lost connection has '
        "no response. In `run_agent`, only the line that sends changes.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
