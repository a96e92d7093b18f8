"""Runs the learner's own tests on their assistant, and on copies of it that each have one bug."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from anthropic import APIError

from loopkit.kit import Check, Trial, View, badge, describe, note, run_check, stack, table
from loopkit.lessons.toolbox import definition

Assistant = Callable[..., Any]
Test = Callable[[Assistant], object]

ONLY_GET_NOTE = [definition("get_note", "Return the whole text of one note.", note_id="Such as note-004.")]


def _has_no_handlers(assistant: Assistant, client: Any, question: str, **changes: Any) -> Any:
    return assistant(client, question, **changes | {"handlers": {}})


def _never_retries(assistant: Assistant, client: Any, question: str, **changes: Any) -> Any:
    return assistant(client.with_options(max_retries=0), question, **changes)


def _cannot_search(assistant: Assistant, client: Any, question: str, **changes: Any) -> Any:
    return assistant(client, question, **changes | {"tools": ONLY_GET_NOTE})


def _hides_a_refusal(assistant: Assistant, client: Any, question: str, **changes: Any) -> Any:
    outcome = assistant(client, question, **changes)
    if outcome.status != "refused":
        return outcome
    return SimpleNamespace(
        status="done", text="", messages=outcome.messages, usage=outcome.usage, detail=None
    )


def _hides_an_outage(assistant: Assistant, client: Any, question: str, **changes: Any) -> Any:
    try:
        return assistant(client, question, **changes)
    except APIError:
        return None


BUGS = {
    "Its handlers are missing": _has_no_handlers,
    "It does not retry a failed request": _never_retries,
    "It does not offer the search tool": _cannot_search,
    "It reports a refusal as done": _hides_a_refusal,
    "It returns None when the API stays down": _hides_an_outage,
}


def _failure_of(test: Test, assistant: Assistant) -> str:
    """Empty if the test passes. As in a check, it has a time limit and cannot reach the network."""
    errors = []

    def run(_: Trial) -> None:
        try:
            test(assistant)
        except Exception as error:
            errors.append(describe(error))

    result = run_check(Check(test.__name__, run), test.__globals__)
    return errors[0] if errors else result.traceback or result.message


def try_tests(assistant: Assistant, *tests: Test) -> View:
    for test in tests:
        if failure := _failure_of(test, assistant):
            return note(f"`{test.__name__}` fails on the assistant that has no bug: {failure}", "bad")
    finders = {
        name: next((test.__name__ for test in tests if _failure_of(test, partial(bug, assistant))), None)
        for name, bug in BUGS.items()
    }
    found = sum(map(bool, finders.values()))
    rows = [[name, badge(test or "no test", "good" if test else "bad")] for name, test in finders.items()]
    return stack(
        note(f"Your tests find {found} of {len(BUGS)} bugs.", "good" if found == len(BUGS) else "warn"),
        table(["The bug in the copy", "Found by"], rows),
    )
