"""The simulator's entry point: an HTTP request in, an HTTP response out."""

import itertools
import logging
from collections import deque
from collections.abc import Iterable, Mapping

from pydantic_core import from_json, to_json

from loopkit.simulator.cache import PromptCache
from loopkit.simulator.count import input_tokens
from loopkit.simulator.scenarios import NAMED, Scenario, normal
from loopkit.simulator.stream import as_event_stream
from loopkit.simulator.validation.faults import HALF_A_CHARACTER, NOT_JSON, faults
from loopkit.simulator.wire import MAX_BODY_BYTES, ApiError, ConnectionDropped, Json, Response, too_large

MESSAGES, COUNT_TOKENS = "/v1/messages", "/v1/messages/count_tokens"
JSON, EVENTS = "application/json", "text/event-stream; charset=utf-8"
UNCOUNTABLE = ("web_search", "code_execution")
NO_THREADS = "thread: the simulator holds no conversations. Send the whole history, without `thread`."
SIMULATOR_BUG = "The simulator failed on this request, which is a bug in loopkit and not in your code"

_request_numbers = itertools.count(1)


class Simulator:
    """Each valid request gets the next staged scenario. When none is left, it gets `then` or a reply."""

    def __init__(self, scenarios: Iterable[Scenario] = (), then: Scenario | None = None) -> None:
        self._queue = deque(scenarios)
        self._then = normal() if then is None else then
        self._cache = PromptCache()
        for scenario in (*self._queue, self._then):
            if not isinstance(scenario, Scenario):
                name = getattr(scenario, "__name__", scenario)
                example = name if isinstance(name, str) and name in {*NAMED, "say"} else "refusal"
                raise TypeError(
                    f"{name!r} is not a scenario. Make one with a call, such as scenarios.{example}()."
                )

    def handle(self, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Response:
        """Answer as the API would. Raises ConnectionDropped when a scenario stages that."""
        staged = None
        try:
            route = _route(method, path)
            request = _valid_request(body, headers, counting=route == COUNT_TOKENS)
            if route == COUNT_TOKENS:
                return Response(200, _headers(JSON), to_json({"input_tokens": input_tokens(request)}))
            scenario = self._next_scenario()
            staged = None if scenario.name == "normal" else scenario.name
            self._cache.skipped_seconds += scenario.seconds_later
            message, failure = scenario.respond(request), scenario.stream_failure
            if b'"cache_control"' in body:
                self._cache.use(request, message["usage"])
            if request.get("stream"):
                drops = failure is not None and failure.kind == "dropped"
                return Response(200, _headers(EVENTS, staged), as_event_stream(message, failure), drops)
            return Response(200, _headers(JSON, staged), to_json(message))
        except ApiError as error:
            return error_response(error, staged)
        except ConnectionDropped:
            raise
        except Exception as bug:
            # A 500 would be retried, and would look like a staged error.
            logging.getLogger(__name__).exception(SIMULATOR_BUG)
            return error_response(ApiError(400, f"{SIMULATOR_BUG}: {bug!r}"), staged)

    def _next_scenario(self) -> Scenario:
        try:
            return self._queue.popleft()  # Atomic, so two threads never take the same one.
        except IndexError:
            return self._then


def error_response(error: ApiError, scenario: str | None = None) -> Response:
    headers = _headers(JSON, scenario)
    if error.status < 500 and error.status not in (408, 409, 429):
        headers["x-should-retry"] = "false"
    described: Json = {"type": error.type, "message": error.message}
    described |= {"details": error.details} if error.details else {}
    body = to_json({"type": "error", "error": described, "request_id": headers["request-id"]})
    return Response(error.status, headers | error.headers, body)


def _headers(content_type: str, scenario: str | None = None) -> dict[str, str]:
    headers = {
        "content-type": content_type,
        "request-id": f"req_011Simulated{next(_request_numbers):012}",
        "loopkit-simulated": "true",
    }
    return {**headers, "loopkit-scenario": scenario} if scenario else headers


def _route(method: str, path: str) -> str:
    route = path.partition("?")[0]
    if route not in (MESSAGES, COUNT_TOKENS):
        known = f"The simulator has only {MESSAGES} and {COUNT_TOKENS}."
        raise ApiError(404, f"Not found: {route[:200]} is not simulated. {known}")
    if method != "POST":
        raise ApiError(405, "Method Not Allowed")
    return route


def _valid_request(body: bytes, headers: Mapping[str, str], counting: bool) -> Json:
    if len(body) > MAX_BODY_BYTES:
        raise too_large()
    try:
        request: Json = from_json(body, allow_inf_nan=False, cache_strings="keys")  # It nests to 200 at most.
    except ValueError as error:
        reason = HALF_A_CHARACTER if "hex escape" in str(error) else f"{NOT_JSON}: {error}"
        raise ApiError(400, reason) from None
    if isinstance(request, dict) and request.get("thread"):
        # On this code the SDK's tool runner falls back to plain stateless requests.
        raise ApiError(400, NO_THREADS, details={"error_code": "thread_unsupported_request"})
    version, betas = headers.get("anthropic-version", ""), headers.get("anthropic-beta", "")
    for fault in faults(request, version=version, counting=counting):
        if fault.rule != "thinking_budget_too_high" or "interleaved-thinking" not in betas:
            raise ApiError(fault.status, fault.message)
    if counting and any(str(tool.get("type")).startswith(UNCOUNTABLE) for tool in request.get("tools", ())):
        raise ApiError(400, "Server tools are not supported in the count_tokens endpoint.")
    return request
