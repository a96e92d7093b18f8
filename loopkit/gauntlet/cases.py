"""The scenarios that a program is run through. Every staged call is the one that the user named."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from loopkit.simulator import Json, scenarios
from loopkit.simulator.scenarios import Scenario, say, stream_dropped, stream_ends_early, stream_error

TEXT = "This reply was staged by the gauntlet."
RETRIES, STREAMING = "17-errors-and-retries", "further/streaming"

Need = Literal["call", "batch", "search", "schema", "stream"]
SKIPPED_WITHOUT: dict[Need, str] = {
    "call": "It needs a call: name one with --call.",
    "batch": "The program turns parallel calls off.",
    "search": "The program declares no web search, so the API would not pause.",
    "schema": "The program asks for no output format and has no strict tool.",
    "stream": "The program does not stream.",
}


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    notebook: str
    staged: Scenario  # answers the agent's first request
    needs: Sequence[Need] = ()
    then: Scenario | None = None  # answers its later ones, in place of a normal reply
    rules: Sequence[str] = ()  # the doctor's findings that fail this case
    expects: Literal["results", "another ending", "no fault"] = "no fault"
    is_outage: bool = False  # a sound program may wait for a long time between its retries


NORMAL = Case("normal reply", "02-whole-response", say(TEXT))


def cases(call: Json) -> list[Case]:
    down, rejected = scenarios.overloaded(), scenarios.bad_request()
    whole = say(scenarios.thinking("Staged thinking."), TEXT, call)
    # Not the user's values: an `else` in the program's dispatch would give them to another tool.
    unknown = say(TEXT, scenarios.call("tool_that_does_not_exist", argument_that_does_not_exist=True))
    pause = say(TEXT, scenarios.search("tides", finished=False))
    window_full = say(TEXT, stop_reason="model_context_window_exceeded")
    stored_whole = ["reply_not_whole", "reply_not_stored"]
    answered = partial(Case, expects="results", rules=stored_whole)
    ending = partial(Case, expects="another ending")
    not_run = partial(Case, rules=["unfinished_call_run"])
    outage = partial(Case, is_outage=True)
    return [
        NORMAL,
        answered("one call", "06-returning-results", say(call), ["call"]),
        answered("two calls", "08-parallel-calls", say(call, call), ["call", "batch"]),
        answered("reply stored whole", "03-content-blocks", whole, ["call"]),
        ending("unknown tool", "12-tool-errors", unknown, ["call"]),
        Case("calls without end", "07-the-loop", say(call), ["call"], then=say(call)),
        not_run("cut-off call", "15-truncation", say(call, stop_reason="max_tokens"), ["call"]),
        ending("pause", "13-pause-turn", pause, ["search"], rules=stored_whole),
        ending("refusal", "14-refusals", scenarios.refusal(TEXT)),
        ending("cut off by max_tokens", "15-truncation", say(TEXT, stop_reason="max_tokens")),
        ending("context window full", "15-truncation", window_full),
        ending("schema failure", "10-tool-choice", scenarios.schema_failure(TEXT), ["schema"]),
        ending("unknown stop reason", "04-stop-reason", say(TEXT, stop_reason="a_future_reason")),
        ending("error in mid-stream", STREAMING, stream_error(TEXT, whole=True), ["stream"]),
        ending("stream drops", STREAMING, stream_dropped(TEXT, whole=True), ["stream"]),
        ending("stream ends early", STREAMING, stream_ends_early(TEXT, whole=True), ["stream"]),
        not_run("stream ends in a call", STREAMING, stream_ends_early(call, whole=True), ["call", "stream"]),
        outage("outage", RETRIES, down, then=down),
        outage("outage after a call", RETRIES, say(call), ["call"], then=down, rules=["history_restarts"]),
        outage("400", RETRIES, rejected, then=rejected, rules=["rejected_request_retried"]),
    ]


def needs_met(request: Json, call: Json | None) -> set[Need]:
    """What the real API could do to a program that sends this request."""
    tools = request.get("tools", [])
    is_met: dict[Need, object] = {
        "call": call,
        "batch": not request.get("tool_choice", {}).get("disable_parallel_tool_use"),
        "search": any(tool.get("name") == "web_search" and "input_schema" not in tool for tool in tools),
        "schema": output_format(request) or any(tool.get("strict") for tool in tools),
        "stream": request.get("stream"),
    }
    return {need for need, value in is_met.items() if value}


def output_format(request: Json) -> object:
    return (request.get("output_config") or {}).get("format")


def own_tools(request: Json) -> dict[str, Json]:
    """The input schema of each tool that the program runs itself."""
    return {tool["name"]: tool["input_schema"] for tool in request.get("tools", ()) if "input_schema" in tool}
