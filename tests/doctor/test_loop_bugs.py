import pytest
from doctor.histories import (
    ASK,
    BUDGET,
    PNG,
    TIDES,
    assistant,
    call,
    one_round,
    request,
    response,
    result,
    thinking,
    user,
)

from loopkit.doctor import diagnose
from loopkit.doctor.log_bugs import LOG_BUGS
from loopkit.doctor.loop_bugs import LOOP_BUGS

ANY = {"type": "any"}
FORCED = {"type": "tool", "name": "get_tide"}
PAGE = "A long page of tide tables. " * 1000


def noted(id, note):
    return assistant(call(id)), user(result(id), note)


def same_call(*outputs):
    rounds = [
        (assistant(call(f"c{n}", input={"port": "Brest"})), user(result(f"c{n}", out)))
        for n, out in enumerate(outputs)
    ]
    return [message for pair in rounds for message in pair]


HARMFUL = [
    ("unflagged_failure", "messages.2", request(*one_round(content="Error: no route"))),
    ("repr_as_result", "messages.2", request(*one_round(content="<Tide object at 0x7f3a>"))),
    ("repr_as_result", "messages.2", request(*one_round(content="{'high': '06:12'}"))),
    ("repr_as_result", "messages.2", request(*one_round(content="('06:12', False)"))),
    (
        "results_split_up",
        "messages.3",
        request(assistant(call("a"), call("b")), user(result("a")), user(result("b"))),
    ),
    ("filler_after_results", "messages.2", request(*noted("a", "Here are the results."))),
    ("filler_after_results", "messages.3", request(*one_round(), user("Continue."))),
    ("filler_after_results", "messages.2", request(*noted("a", "Step 1 of 9."), *noted("b", "Step 2 of 9."))),
    ("same_call_again", "messages.5", request(*same_call("No data", "No data", "No data"))),
    ("incomplete_call_run", "messages.1", request(assistant(call(input={})), user(result()))),
    ("forced_for_ever", "tool_choice", request(*one_round(), tool_choice=ANY)),
    ("forced_for_ever", "tool_choice", request(*one_round(), tool_choice=FORCED)),
    (
        "forced_for_ever",
        "tool_choice",
        request(*one_round(), tool_choice=ANY, tools=[{**TIDES, "name": "get_report"}]),
    ),
    ("large_result_resent", "messages.2", request(*one_round("a", PAGE), *one_round("b"), *one_round("c"))),
    ("thinking_dropped", "messages.1", request(*one_round(), thinking=BUDGET)),
    ("empty_turn", "messages.1", request(assistant(), user("Hello?"))),
    ("empty_turn", "messages.1", request(assistant("(no content)"), user("Hello?"))),
    ("stored_twice", "messages.1", request(ASK)),
    ("stored_twice", "messages.3", request(*one_round(), *one_round())),
    ("blocks_as_text", "messages.1", request(assistant("[TextBlock(text='Six.', type='text')]"), ASK)),
    ("blocks_as_text", "messages.2", request(assistant("One moment."), user("Tool result: 06:12"))),
    (
        "promise_without_call",
        "messages.1",
        request(assistant("Sure. Let me check the tables."), user("Well?")),
    ),
]
REJECTION = {"type": "error", "error": {"type": "invalid_request_error", "message": "No."}}
CUT_OFF = response("max_tokens", "High tide is")
HARMFUL_LOGS = [
    ("rejected_request_retried", 2, [request(), REJECTION, request(), REJECTION, request()]),
    ("reply_not_whole", 2, [request(), response("tool_use", thinking(), call()), request(*one_round())]),
    ("unfinished_call_run", 2, [request(), response("max_tokens", call()), request(*one_round())]),
    ("refusal_stored", 2, [request(), response("refusal", "No"), request(assistant("No"), user("Why?"))]),
    ("cut_off_reply_stored", 2, [request(), CUT_OFF, request(assistant("High tide is"), user("Thanks."))]),
    ("cut_off_reply_stored", 2, [request(), CUT_OFF, [ASK, assistant("High tide is")]]),
    ("same_request_again", 2, [request()] * 3),
    ("history_restarts", 3, [request(), request(*one_round()), request()]),
    ("reply_not_stored", 2, [request(), request(user("And at Calais?"))]),
    ("history_not_sent", 2, [request(), request(messages=[user("And at Calais?")])]),
]
LOOK_ALIKES = {
    "a person speaks up once": request(*noted("a", "Sorry, I meant Calais.")),
    "captions": request(
        *[m for id in "ab" for m in (assistant(call(id)), user(result(id), "The chart:", PNG))]
    ),
    "polling": request(*same_call("queued", "queued", "queued")),
    "a changing answer": request(*same_call("1.2 m", "1.3 m", "1.4 m")),
    "the same call for a new question": request(
        *same_call("06:12", "06:12"), assistant("Six."), ASK, *one_round("z")
    ),
    "a refused call": request(
        assistant(call(input={})), user(result(content="Error: no port", is_error=True))
    ),
    "forcing the first request": request(tool_choice=ANY),
    "forcing a new question": request(*one_round(), assistant("Six."), ASK, tool_choice=FORCED),
    "forcing a second try": request(*one_round(is_error=True), tool_choice=FORCED),
    "forcing with a way out": request(
        *one_round(), tool_choice=ANY, tools=[TIDES, {**TIDES, "name": "final_answer"}]
    ),
    "a large result just read": request(*one_round("a", PAGE), *one_round("b")),
    "a large result in the cache": request(
        *one_round("a", PAGE), *one_round("b"), *one_round("c"), cache_control={"type": "ephemeral"}
    ),
    "thinking once in a turn": request(
        assistant(thinking(), call()), user(result()), *one_round("b"), thinking=BUDGET
    ),
    "an offer": request(assistant("I'll check the tables once you name the day."), user("Monday.")),
    "asking for the rest": [request(), CUT_OFF, request(assistant("High tide is"), user("Please continue."))],
    "a cut-off call that is declined": [
        request(),
        response("max_tokens", call()),
        request(*one_round(is_error=True)),
    ],
    "a question after a refusal": [request(), response("refusal"), request(user("High tide at Calais?"))],
    "the same run twice": [request(*one_round()), response("end_turn", "Six."), request()],
    "one retry": [request(), request()],
    "a batch job": [request(messages=[user(f"High tide at port {n}?")]) for n in range(4)],
    "a sound run": [request(), request(*one_round()), request(*one_round(), assistant("Six."), ASK)],
}


@pytest.mark.parametrize(("rule", "where", "harmful"), HARMFUL, ids=[row[0] for row in HARMFUL])
def test_a_harm_in_one_request(rule, where, harmful):
    diagnosis = diagnose(harmful)
    assert diagnosis.verdict == "harmful"
    assert {finding.rule for finding in diagnosis.findings} == {rule}
    assert diagnosis.findings[0].where == where


@pytest.mark.parametrize(("rule", "number", "log"), HARMFUL_LOGS, ids=[row[0] for row in HARMFUL_LOGS])
def test_a_harm_across_requests(rule, number, log):
    assert [(finding.rule, finding.request) for finding in diagnose(log).findings] == [(rule, number)]


def test_every_check_has_an_example():
    assert {check.__name__ for check in LOOP_BUGS + LOG_BUGS} == {row[0] for row in HARMFUL + HARMFUL_LOGS}


@pytest.mark.parametrize("innocent", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_look_alikes_are_fine(innocent):
    assert diagnose(innocent).findings == ()


@pytest.mark.parametrize(
    "output",
    [
        "ERROR: connection reset",
        "[error] disk full",
        "Error 503: try later",
        "Error executing get_tide: boom",
        "KeyError: 'Brest'",
        "httpx.ReadTimeout: no answer",
        "Traceback (most recent call last):\n  File ...",
        "An unexpected error occurred.",
        "Failed to reach the harbour office",
        "Tool get_tide failed with status 1",
        "Unknown tool: get_tides",
        "[Errno 2] No such file or directory",
        "404 Client Error: Not Found",
        '{"error": "no such port"}',
        '{"success": false, "message": "closed"}',
        '"Error: dumped as JSON"',
    ],
)
def test_spellings_of_failure(output):
    assert [finding.rule for finding in diagnose(request(*one_round(content=output))).findings] == [
        "unflagged_failure"
    ]
    assert diagnose(request(*one_round(content=output, is_error=True))).verdict == "fine"


@pytest.mark.parametrize(
    "output",
    [
        "Error rate: 0.2%",
        "Errors: 0",
        "Error: none",
        "Failed logins today: 3",
        "No ports match.",
        "Exception handling, chapter 4",
        "Gauge log:\nError: sensor 2 reset",
        '{"error": null, "high": "06:12"}',
        '{"payment": "p1", "status": "failed"}',
        "404 boats",
    ],
)
def test_data_that_speaks_of_failure(output):
    assert diagnose(request(*one_round(content=output))).verdict == "fine"
