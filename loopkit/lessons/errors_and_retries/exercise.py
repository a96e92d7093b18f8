import re
import time
from email.utils import formatdate
from pathlib import Path
from typing import Any

from anthropic import APIError

from loopkit.kit import (
    ApiError,
    Exercise,
    Json,
    Mistake,
    Scenario,
    Trial,
    as_json,
    blocks_of,
    call,
    expect,
    expect_equal,
    future_stop_reason,
    say,
    scenarios,
    search,
)
from loopkit.lessons.errors_and_retries.staged_clock import run_on_staged_clock
from loopkit.lessons.loop_checks import (
    Run,
    expect_sendable,
    lookups,
    new_answer,
    new_keys,
    rounds_of,
    run_loop,
    taught_in,
    text_in,
)
from loopkit.lessons.pause_turn.exercise import LEFT_OPEN, unfinished_searches
from loopkit.lessons.stop_sequences.exercise import make as previous

NOTEBOOK = "17-errors-and-retries"
KEEP_THE_ERROR = "When no attempt is left, the caller should get the SDK's own exception."
ATTACH = (
    "Catch `BaseException` around the whole loop, set `.messages` and `.usage` on it, and raise it again."
)
CLAIMS_IT_DID_NOT_RUN = re.compile(
    r"(did ?n[o']t|was ?n[o']t|never|^not) (run|ran|executed?)\b", re.IGNORECASE
)


class StagedInterrupt(KeyboardInterrupt):
    """Ctrl-C in a handler, which a real one must not be mistaken for."""


def failure(status: int, headers: dict[str, str] | None = None) -> Scenario:
    def respond(request: Json) -> Json:
        raise ApiError(status, f"This {status} was staged by the simulator.", headers or {})

    return Scenario("error", respond)


def expect_state(error: Any) -> None:
    for name in ("messages", "usage"):
        expect(
            isinstance(getattr(error, name, None), list | tuple),
            f"This exception left `run_agent` without `.{name}`. {ATTACH}",
            expected=f"an exception with .{name}",
            got=repr(error),
        )
    expect_sendable(
        error.messages,
        "The exception's `.messages`",
        {
            "without a corresponding": "It holds a search with no result. Use `drop_unfinished(messages)`.",
            "without `tool_result`": "It holds a call with no result. Give each call a result.",
        },
    )


def expect_record(run: Run) -> None:
    error: Any = run.attempt.error
    expect_state(error)
    run.keeps_every_result(error.messages, "The exception's `.messages`")
    run.counts_every_reply(error.usage)


def temporary_failures(trial: Trial) -> None:
    failures = {f"A {status}": failure(status) for status in (408, 409, 429, 500, 502, 503, 529)}
    failures["A lost connection"] = scenarios.dropped_connection()
    failures["A 400 with `x-should-retry: true`"] = failure(400, {"x-should-retry": "true"})
    for name, scenario in failures.items():
        answer = new_answer(trial)
        run = run_on_staged_clock(trial, scenario, say(answer))
        run.answers(answer, f"{name} should be retried. The SDK does this unless `max_retries` is 0.")
        expect(
            run.exchanges[0].waited > 0,
            f"{name} was retried with no wait, which adds to the API's load. Call `time.sleep` first.",
        )


def permanent_failures(trial: Trial) -> None:
    failures = {f"A {status}": failure(status) for status in (400, 401, 403, 404, 413)}
    failures["A 500 with `x-should-retry: false`"] = failure(500, {"x-should-retry": "false"})
    for name, scenario in failures.items():
        run = run_on_staged_clock(trial, then=scenario)
        expect_equal(
            len(run.exchanges), 1, f"{name} fails in the same way each time. Here is the number of attempts."
        )
        expect(isinstance(run.attempt.error, APIError), KEEP_THE_ERROR)


def endless_failures(trial: Trial) -> None:
    for scenario in (scenarios.overloaded(), scenarios.dropped_connection()):
        run = run_on_staged_clock(trial, then=scenario)
        expect(isinstance(run.attempt.error, APIError), KEEP_THE_ERROR)


def retry_after(trial: Trial) -> None:
    seconds, answer = trial.random.randrange(30, 50), new_answer(trial)
    # The margin covers the time that passes before the loop reads the date.
    for header in (str(seconds), formatdate(time.time() + seconds + 10, usegmt=True)):
        run = run_on_staged_clock(
            trial,
            failure(429, {"retry-after": header}),
            say(answer),
            messages_for_errors={"GMT": "`retry-after` can be a date as well as a number of seconds."},
        )
        run.answers(answer, "A 429 should be retried.")
        expect(
            run.exchanges[0].waited >= seconds,
            f"The 429 had the header `retry-after: {header}`, and your loop did not wait that long.",
            expected=f"at least {seconds} seconds",
            got=run.exchanges[0].waited,
        )


def failures_after_a_write(trial: Trial) -> None:
    answer, (first, second) = new_answer(trial), rounds_of(new_keys(trial, 2))
    note = say(call("save_note", title="Shelf", text=answer))
    failures = [scenarios.rate_limit(), scenarios.overloaded(), scenarios.dropped_connection()]
    trial.random.shuffle(failures)

    def unless_restarted(reply: Scenario) -> Scenario:
        return Scenario("say", lambda request: (reply if request["messages"][1:] else note).respond(request))

    replies = map(unless_restarted, [first, second, say(answer)])
    staged = [each for pair in zip(failures, replies, strict=True) for each in pair]
    run = run_on_staged_clock(trial, note, *staged, then=unless_restarted(say(answer)), max_calls=4)
    expect(
        [name for name, _ in run.ran].count("save_note") < 2,
        "The note was saved more than once. Retry the failed request, not the whole run.",
    )
    run.answers(
        answer,
        "Three requests failed once each. Retry each one, and do not count a failed attempt toward "
        "`max_calls`.",
    )


def api_error_keeps_the_record(trial: Trial) -> None:
    for scenario in (scenarios.overloaded(), scenarios.bad_request(), scenarios.dropped_connection()):
        run = run_on_staged_clock(trial, *rounds_of(new_keys(trial, 1)), then=scenario)
        expect(isinstance(run.attempt.error, APIError), KEEP_THE_ERROR)
        expect_record(run)
    for replies in unfinished_searches(trial):
        expect_record(run_on_staged_clock(trial, *replies, then=scenarios.bad_request()))


def other_errors_keep_the_record(trial: Trial) -> None:
    (lookup,) = rounds_of(new_keys(trial, 1))
    endings = [
        ("CallLimit", say(search(new_keys(trial, 1)[0], finished=False))),
        ("Stalled", lookup),
        ("Stalled", say("Let me look.", stop_reason="tool_use")),
        ("UnknownStop", future_stop_reason()),
    ]
    for name, ending in endings:
        run = run_loop(trial, lookup, then=ending, max_calls=4, messages_for_errors=LEFT_OPEN)
        run.raises(name, f"This run should raise `{name}`.")
        expect_record(run)
    try:
        run_loop(trial, say(new_answer(trial)), max_tokens=30_000)
    except ValueError as error:  # From the SDK, before it sends anything.
        expect_state(error)


def interrupted_batch(trial: Trial) -> None:
    earlier, *batch = new_keys(trial, 3)

    def look_up(key: str) -> str:
        if key == batch[-1]:
            raise StagedInterrupt
        return f"Found {key}."

    try:
        run_loop(trial, *rounds_of([earlier]), say(*lookups(batch)), say("Found."), look_up=look_up)
    except StagedInterrupt as interrupt:
        error: Any = interrupt
    else:
        raise Mistake(
            "The user pressed Ctrl-C in a handler. That `KeyboardInterrupt` should reach the caller."
        )
    expect_state(error)
    expect_equal(len(error.usage), 2, "Two replies came before Ctrl-C. Here is the length of `.usage`.")
    messages = as_json(error.messages)
    ids = {block["input"]["key"]: block["id"] for each in messages for block in blocks_of(each, "tool_use")}
    expect_equal(
        list(ids),
        [earlier, *batch],
        "Ctrl-C came in the middle of a batch, and `.messages` lacks calls that may have run. Store the "
        "reply, with placeholder results, before the handlers run. Here are the keys of the calls.",
    )
    results = {block["tool_use_id"]: block for each in messages for block in blocks_of(each, "tool_result")}
    unknown = results[ids[batch[-1]]]
    expect(
        unknown.get("is_error") and not CLAIMS_IT_DID_NOT_RUN.search(text_in(unknown)),
        "The interrupted call has no known result. Give it an error result that says it may have run.",
    )


make = Exercise(
    name=NOTEBOOK,
    needs=previous.needs,
    checks=[
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "A temporary failure is retried, after a wait": temporary_failures,
                "A permanent failure is raised at once": permanent_failures,
                "The attempts are limited": endless_failures,
                "The wait is as long as `retry-after` says": retry_after,
                "No tool runs twice because a request failed": failures_after_a_write,
                "An API error carries `messages` and `usage`": api_error_keeps_the_record,
                "Every other exception carries them too": other_errors_keep_the_record,
                "Ctrl-C in a handler keeps the calls that may have run": interrupted_batch,
            },
        ),
    ],
    hints=[
        "The client already retries, so write no retry code. Put the whole `for` loop, and the "
        "`raise CallLimit(...)` after it, inside one `try`.",
        "In `except BaseException as error:`, set `error.messages = drop_unfinished(messages)` and "
        "`error.usage = usage`. Then `raise`.",
        "In the `tool_use` branch, first add the reply and a user message with one error result for each "
        'call. Then run the handlers, and put the real results in `messages[-1]["content"]`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
