from anthropic import APIError

from loopkit.kit import (
    DEFAULT_MODEL,
    Scenario,
    View,
    choice,
    code,
    columns,
    exchanges,
    explore,
    note,
    overloaded,
    say,
    scenarios,
    simulate,
    stack,
    table,
)
from loopkit.lessons.streaming.staging import REFUND_REPLY, REFUND_TOOL

FAILURES = {
    "an error event": scenarios.stream_error,
    "a broken connection": scenarios.stream_dropped,
    "an early end": scenarios.stream_ends_early,
}
PLACES = {
    "in the call": {},
    "in the text": {"in_text": True},
    "after all of the call's JSON": {"whole": True},
}
NO_FAILURE, BEFORE_THE_STREAM = "none", "a 529 before the stream"


def staged(failure: str, place: str) -> Scenario:
    if failure in FAILURES:
        return FAILURES[failure](*REFUND_REPLY, **PLACES[place])
    return say(*REFUND_REPLY) if failure == NO_FAILURE else overloaded()


def one_stream(failure: str, place: str) -> View:
    client = simulate(then=staged(failure, place))
    events, shown, arguments, raised, stop_reason = [], "", None, "nothing", None
    try:
        with client.messages.stream(
            model=DEFAULT_MODEL,
            max_tokens=500,
            tools=[REFUND_TOOL],
            messages=[{"role": "user", "content": "Order A-104 was late."}],
        ) as stream:
            for event in stream:
                if event.type == "text":
                    shown += event.text
                elif event.type == "input_json":
                    arguments = event.snapshot
                else:
                    events.append(event.type)
            stop_reason = stream.get_final_message().stop_reason
    except APIError as error:
        raised = type(error).__name__

    if stop_reason:
        verdict = note("The reply is whole, and its call can run.", "good")
    elif raised == "nothing":
        verdict = note("The reply is not whole, and no exception says so.", "bad")
    else:
        verdict = note("The reply is not whole, and an exception says so.", "warn")
    facts = {
        "Statuses": ", ".join(str(exchange.status) for exchange in exchanges(client)),
        "Raised": raised,
        "Text shown": shown or "none",
        "Arguments": str(arguments),
        "Stop reason": str(stop_reason),
    }
    parts = {"Events": code("\n".join(events) or "none"), "Result": table(["What", "Value"], facts.items())}
    return stack(verdict, columns(parts))


def investigate() -> None:
    failures = [NO_FAILURE, BEFORE_THE_STREAM, *FAILURES]
    explore(
        one_stream, failure=choice("Staged failure", failures), place=choice("Where it fails", list(PLACES))
    )
