"""The scenarios that a program is run through. Every staged call is the one that the user named."""

from dataclasses import dataclass
from typing import Literal

from loopkit.simulator import Json, scenarios
from loopkit.simulator.scenarios import Scenario, say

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
    then: Scenario | None = None  # answers its later ones, in place of a normal reply
    needs: tuple[Need, ...] = ()
    rules: tuple[str, ...] = ()  # the doctor's findings that fail this case
    expects: Literal["results", "another ending", "no fault"] = "no fault"
    is_outage: bool = False  # a sound program may wait for a long time between its retries


NORMAL = Case("normal reply", "02-whole-response", say(TEXT))


def cases(call: Json) -> list[Case]:
    down, rejected = scenarios.overloaded(), scenarios.bad_request()
    whole = say(scenarios.thinking("Staged thinking."), TEXT, call)
    unknown = call | {"name": "tool_that_does_not_exist"}
    pause = say(TEXT, scenarios.search("tides", finished=False))
    stored, not_run = ("reply_not_whole", "reply_not_stored"), ("unfinished_call_run",)
    return [
        Case("one call", "06-returning-results", say(call), None, ("call",), stored, "results"),
        Case("two calls", "08-parallel-calls", say(call, call), None, ("call", "batch"), stored, "results"),
        Case("reply stored whole", "03-content-blocks", whole, None, ("call",), stored, "results"),
        _ending("unknown tool", "12-tool-errors", say(TEXT, unknown), "call"),
        Case("calls without end", "07-the-loop", say(call), say(call), ("call",)),
        Case("cut-off call", "15-truncation", say(call, stop_reason="max_tokens"), None, ("call",), not_run),
        Case("pause", "13-pause-turn", pause, None, ("search",), stored, "another ending"),
        _ending("refusal", "14-refusals", scenarios.refusal(TEXT)),
        _ending("cut off by max_tokens", "15-truncation", say(TEXT, stop_reason="max_tokens")),
        _ending(
            "context window full", "15-truncation", say(TEXT, stop_reason="model_context_window_exceeded")
        ),
        _ending("schema failure", "10-tool-choice", scenarios.schema_failure(TEXT), "schema"),
        _ending("unknown stop reason", "04-stop-reason", say(TEXT, stop_reason="a_future_reason")),
        _ending("error in mid-stream", STREAMING, scenarios.stream_error(TEXT, whole=True), "stream"),
        _ending("stream drops", STREAMING, scenarios.stream_dropped(TEXT, whole=True), "stream"),
        _ending("stream ends early", STREAMING, scenarios.stream_ends_early(TEXT, whole=True), "stream"),
        Case(
            "stream ends in a call",
            STREAMING,
            scenarios.stream_ends_early(call, whole=True),
            None,
            ("call", "stream"),
            not_run,
        ),
        Case("outage", RETRIES, down, down, is_outage=True),
        Case(
            "outage after a call", RETRIES, say(call), down, ("call",), ("history_restarts",), is_outage=True
        ),
        Case("400", RETRIES, rejected, rejected, rules=("rejected_request_retried",), is_outage=True),
    ]


def _ending(name: str, notebook: str, staged: Scenario, *needs: Need) -> Case:
    return Case(name, notebook, staged, needs=needs, expects="another ending")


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
    return request.get("output_config", {}).get("format")


def own_tools(request: Json) -> dict[str, Json]:
    """The input schema of each tool that the program runs itself."""
    return {tool["name"]: tool["input_schema"] for tool in request.get("tools", ()) if "input_schema" in tool}
