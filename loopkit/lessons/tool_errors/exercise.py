import json
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from loopkit.kit import Exercise, Json, Mistake, Trial, blocks_of, call, expect, expect_equal, say
from loopkit.lessons.loop_checks import lookups, new_answer, new_keys, run_loop, taught_in, text_in
from loopkit.lessons.one_at_a_time.exercise import make as previous

NOTEBOOK = "12-tool-errors"
NOT_CONTENT = "Content is a string or a list of blocks. Send anything else that a tool returns as JSON."
EMPTY_ERROR = "This exception has no message, and an error result may not be empty. Add its class name."
ESCAPED = "A tool failed, and that ended the whole run. Send the failure back as a result, and continue."
UNFLAGGED = "The failure was sent as if it were data. Set `is_error` on its result."
NOT_AWAITED = "This handler is an `async def`, so calling it ran nothing"
TEST_FOR_IT = "Test the value with `inspect.iscoroutine`, and report the call as failed."
CONTINUES = "A failed call should not end the run. The model read the error and answered."


def raising(error: BaseException) -> Callable[..., Any]:
    def handler(key: str) -> Any:
        raise error

    return handler


def values_of(trial: Trial) -> dict[str, Any]:
    shelf = {"shelf": trial.random.randrange(100)}
    return dict(zip(new_keys(trial, 5), [shelf, None, [], [shelf, shelf], 7], strict=True))


def expect_json(content: str, value: Any) -> None:
    try:
        is_same = json.loads(content) == value
    except ValueError:
        is_same = False
    expect(
        is_same, f"The tool returned `{value!r}`. Send it as JSON.", expected=json.dumps(value), got=content
    )


def call_tool(trial: Trial, handler: Callable[..., Any], name: str, arguments: Json) -> tuple[str, bool]:
    attempt = trial.attempt("call_tool", {"look_up": handler}, name, arguments)
    expect(not attempt.error, "`call_tool` raised. Whatever goes wrong with a call, it returns a pair.")
    pair = attempt.value
    expect(
        isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[1], bool),
        "Return two things: the content, and `True` or `False` for whether the call failed.",
        expected=("...", False),
        got=pair,
    )
    expect(isinstance(pair[0], str), NOT_CONTENT, expected="a string", got=pair[0])
    return pair[0], pair[1]


def successes(trial: Trial) -> None:
    values, found = values_of(trial), new_answer(trial)
    returned = call_tool(trial, lambda key: found, "look_up", {"key": "K-1"})
    expect_equal(returned, (found, False), "A string is returned unchanged, and has not failed.")
    for key, value in values.items():
        content, failed = call_tool(trial, lambda key: values[key], "look_up", {"key": key})
        expect(not failed, f"The tool worked and returned `{value!r}`. Finding nothing is not an error.")
        expect_json(content, value)


def failures(trial: Trial) -> None:
    key, wrong = new_keys(trial, 1)[0], f"find_{trial.random.randrange(100, 1000)}"
    cases = {
        "the tool does not exist": (raising(LookupError()), wrong, {"key": key}, wrong),
        "an argument is wrong": (lambda key: key, "look_up", {wrong: key}, wrong),
        "the tool raises": (
            raising(OSError(f"{key} is locked")),
            "look_up",
            {"key": key},
            f"{key} is locked",
        ),
        "the tool times out": (raising(TimeoutError()), "look_up", {"key": key}, ""),
    }
    for case, (handler, name, arguments, clue) in cases.items():
        content, failed = call_tool(trial, handler, name, arguments)
        expect(failed, f"When {case}, the second value should be `True`.")
        expect(clue in content, f"When {case}, the model needs to read why.", expected=clue, got=content)
        expect(content.strip(), EMPTY_ERROR)


def interrupt_gets_through(trial: Trial) -> None:
    try:
        trial.call("call_tool", {"look_up": raising(KeyboardInterrupt())}, "look_up", {"key": "K-1"})
    except KeyboardInterrupt:
        return
    raise Mistake(
        "You caught the user's Ctrl-C. Catch `Exception`, which does not include `KeyboardInterrupt`."
    )


def one_of_three_fails(trial: Trial) -> None:
    keys, answer = new_keys(trial, 3), new_answer(trial)
    locked = trial.random.choice(keys)

    def look_up(key: str) -> str:
        if key == locked:
            raise PermissionError(f"{key} is locked")
        return f"Found {key}."

    run = run_loop(
        trial, say(*lookups(keys)), say(answer), look_up=look_up, messages_for_errors={"is locked": ESCAPED}
    )
    for key, result in zip(keys, run.results(), strict=True):
        if key == locked:
            expect(result.get("is_error"), UNFLAGGED)
            expect(f"{key} is locked" in text_in(result), "The result should hold the exception's message.")
        else:
            expect(
                text_in(result) == f"Found {key}." and not result.get("is_error"),
                "One call failed. The other two worked, and should be answered as usual.",
            )
    run.answers(answer, CONTINUES)


def model_gets_it_wrong(trial: Trial) -> None:
    tool, argument = (f"{word}_{trial.random.randrange(100, 1000)}" for word in ("find", "label"))
    key, answer = new_keys(trial, 1)[0], new_answer(trial)
    run = run_loop(
        trial,
        say(call(tool, key=key)),
        say(call("look_up", **{argument: key})),
        say(answer),
        messages_for_errors={
            tool: "The model asked for a tool that does not exist, and that ended the run. Tell the model.",
            argument: "The model got an argument wrong, and that ended the run. Tell the model.",
        },
    )
    for number, name in enumerate([tool, argument], start=1):
        (result,) = run.results(number)
        expect(result.get("is_error"), UNFLAGGED)
        expect(name in text_in(result), f"The error should name `{name}`, so that the model can correct it.")
    run.answers(answer, CONTINUES)


def silent_exception(trial: Trial) -> None:
    answer = new_answer(trial)
    run = run_loop(
        trial,
        say(*lookups(new_keys(trial, 1))),
        say(answer),
        look_up=raising(TimeoutError()),
        messages_for_errors={"TimeoutError": ESCAPED, "cannot be empty": EMPTY_ERROR},
    )
    expect(run.results()[0].get("is_error"), UNFLAGGED)
    run.answers(answer, CONTINUES)


def values_that_are_not_text(trial: Trial) -> None:
    values, answer = values_of(trial), new_answer(trial)
    run = run_loop(
        trial,
        say(*lookups(values)),
        say(answer),
        look_up=values.get,
        messages_for_errors={"tool_result": NOT_CONTENT},
    )
    for value, result in zip(values.values(), run.results(), strict=True):
        expect(
            not result.get("is_error"), f"The tool worked and returned `{value!r}`. Do not set `is_error`."
        )
        expect_json(text_in(result), value)
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")


def result_of(trial: Trial, handler: Callable[..., Any]) -> Json:
    """The result that the loop sends for one call to this handler."""
    run = run_loop(
        trial,
        say(*lookups(new_keys(trial, 1))),
        say(new_answer(trial)),
        handlers={"look_up": handler},
        messages_for_errors={
            "tool_result": f"{NOT_CONTENT} Use `is_block` to tell blocks from data.",
            "keys must be": "`json.dumps` raised, and that ended the whole run. Put it inside your `try`.",
        },
    )
    return run.results()[0]


def value_with_a_date(trial: Trial) -> None:
    day = date(2031, 5, trial.random.randrange(1, 29))
    result = result_of(trial, lambda key: {"due": day})
    expect(
        not result.get("is_error"),
        "The tool worked, and returned a dict that holds a date. Use `json.dumps(value, default=str)`.",
    )
    expect_json(text_in(result), {"due": str(day)})
    result = result_of(trial, lambda key: {day: 3})
    expect(
        result.get("is_error") or str(day) in text_in(result),
        "`json.dumps` raises when a date is the key of a dict. Report that call as failed.",
    )


def blocks_from_a_handler(trial: Trial) -> None:
    text = {"type": "text", "text": new_answer(trial)}
    image = {"type": "image", "source": {"type": "url", "url": "https://example.com/shelf.png"}}
    document = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Map"}}
    result = result_of(trial, lambda key: [text, image, document])
    expect_equal(
        blocks_of(result),
        [text, image, document],
        "The tool returned a list of content blocks. Send it unchanged: as JSON, an image is only text.",
    )
    expect(not result.get("is_error"), "The tool worked and returned blocks. Do not set `is_error`.")
    for rows in ([{**text, "id": 7}], [{"type": "image", "name": "shelf.png"}], [text, {"shelf": 7}]):
        expect_json(text_in(result_of(trial, lambda key, rows=rows: rows)), rows)


def async_handler(trial: Trial) -> None:
    found = new_answer(trial)

    async def look_up(key: str) -> str:
        return found

    try:
        result = result_of(trial, look_up)
    except TypeError:
        expect(not trial.logs[-1], f"{NOT_AWAITED}, and that ended the run. {TEST_FOR_IT}")
        return  # A loop may refuse the handler before its first request.
    expect(
        result.get("is_error") or text_in(result) == found,
        f"{NOT_AWAITED}, but your loop reported a success. {TEST_FOR_IT}",
        expected=found,
        got=text_in(result),
    )


make = Exercise(
    name=NOTEBOOK,
    needs=[*previous.needs, "call_tool"],
    checks=[
        *taught_in(
            NOTEBOOK,
            {
                "`call_tool` turns what a tool returns into content": successes,
                "`call_tool` turns a failure into a message": failures,
                "`call_tool` does not catch Ctrl-C": interrupt_gets_through,
            },
        ),
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "One failure does not affect the other calls": one_of_three_fails,
                "The model is told about an unknown tool and a wrong argument": model_gets_it_wrong,
                "An exception with no message is still an error result": silent_exception,
                "A dict, `None` and a list are sent as JSON": values_that_are_not_text,
                "A date inside a value does not end the run": value_with_a_date,
                "Content blocks are sent unchanged": blocks_from_a_handler,
                "An `async` handler that did not run is not a success": async_handler,
            },
        ),
    ],
    hints=[
        "`call_tool` has three cases: the name is not in `handlers`, the handler returns, or the handler "
        "raises. In `except Exception as error`, put `type(error).__name__` before the message, so that the "
        "text is never empty.",
        "When the handler returns, test the value in this order. A coroutine has failed. A string is "
        "returned unchanged, and so is a list that is not empty and passes `all(map(is_block, value))`. "
        "Anything else becomes `json.dumps(value, default=str)`.",
        "In `run_calls`, unpack the pair: `content, failed = call_tool(handlers, call.name, call.input)`. "
        'The result gets `"content": content` and `"is_error": failed`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
