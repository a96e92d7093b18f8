"""The simulator's entry point: an HTTP request in, an HTTP response out."""

import itertools
import logging
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic_core import from_json, to_json

from loopkit.simulator.count import input_tokens
from loopkit.simulator.reply import reply
from loopkit.simulator.scenarios import Scenario
from loopkit.simulator.stream import as_event_stream
from loopkit.simulator.validation.faults import HALF_A_CHARACTER, faults
from loopkit.simulator.wire import MAX_BODY_BYTES, ApiError, ConnectionDropped, Json, Response, too_large

MESSAGES, COUNT_TOKENS = "/v1/messages", "/v1/messages/count_tokens"
NO_THREADS = "thread: the simulator holds no conversations. Send the whole history, without `thread`."
SIMULATOR_BUG = "The simulator failed on this request, which is a bug in loopkit and not in your code"

_request_numbers = itertools.count(1)


class Simulator:
    """Each valid request gets the next staged scenario. When none is left, it gets `then` or a reply."""

    def __init__(self, scenarios: Iterable[Scenario] = (), then: Scenario | None = None) -> None:
        self._queue = deque(scenarios)
        self._then = then

    def handle(self, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Response:
        """Answer as the API would. Raises ConnectionDropped when a scenario stages that."""
        staged = None
        try:
            route = _route(method, path)
            request = _valid_request(body, _version(headers), counting=route == COUNT_TOKENS)
            if route == COUNT_TOKENS:
                return _success(to_json({"input_tokens": input_tokens(request)}))
            scenario = self._next_scenario()
            staged = scenario.name if scenario and scenario.name != "normal" else None
            message = scenario.respond(request) if scenario else reply(request)
            if request.get("stream"):
                return _success(as_event_stream(message), staged, "text/event-stream; charset=utf-8")
            return _success(to_json(message), staged)
        except ApiError as error:
            return error_response(error, staged)
        except ConnectionDropped:
            raise
        except Exception as bug:
            # A 500 would be retried, and would look like a staged error.
            logging.getLogger(__name__).exception(SIMULATOR_BUG)
            return error_response(_bad_request(f"{SIMULATOR_BUG}: {bug!r}"), staged)

    def _next_scenario(self) -> Scenario | None:
        try:
            return self._queue.popleft()  # Atomic, so two threads never take the same one.
        except IndexError:
            return self._then


def error_response(error: ApiError, scenario: str | None = None) -> Response:
    headers = _headers("application/json", scenario)
    if error.status < 500 and error.status not in (408, 409, 429):
        headers["x-should-retry"] = "false"
    described: Json = {"type": error.type, "message": error.message}
    described |= {"details": error.details} if error.details else {}
    body = to_json({"type": "error", "error": described, "request_id": headers["request-id"]})
    return Response(error.status, headers | error.headers, body, scenario)


def _success(body: bytes, scenario: str | None = None, content_type: str = "application/json") -> Response:
    return Response(200, _headers(content_type, scenario), body, scenario)


def _headers(content_type: str, scenario: str | None) -> dict[str, str]:
    headers = {
        "content-type": content_type,
        "request-id": f"req_011Simulated{next(_request_numbers):012}",
        "loopkit-simulated": "true",
    }
    return {**headers, "loopkit-scenario": scenario} if scenario else headers


def _route(method: str, path: str) -> str:
    route = path.partition("?")[0]
    if route not in (MESSAGES, COUNT_TOKENS):
        raise ApiError(404, "not_found_error", "Not found")
    if method != "POST":
        raise ApiError(405, "invalid_request_error", "Method Not Allowed")
    return route


def _valid_request(body: bytes, version: str, counting: bool) -> Json:
    request: Json = _parse(body)
    if isinstance(request, dict) and request.get("thread"):
        # On this code the SDK's tool runner falls back to plain stateless requests.
        raise ApiError(
            400, "invalid_request_error", NO_THREADS, details={"error_code": "thread_unsupported_request"}
        )
    for fault in faults(request, version=version, counting=counting):
        raise ApiError(fault.status, fault.type, fault.message)
    return request


def _parse(body: bytes) -> Any:
    if len(body) > MAX_BODY_BYTES:
        raise too_large()
    try:
        return from_json(body, allow_inf_nan=False, cache_strings="keys")  # It refuses nesting past 200.
    except ValueError as error:
        reason = (
            HALF_A_CHARACTER if "hex escape" in str(error) else f"The request body is not valid JSON: {error}"
        )
        raise _bad_request(reason) from None


def _version(headers: Mapping[str, str]) -> str:
    return headers.get("anthropic-version") or headers.get("Anthropic-Version") or ""


def _bad_request(message: str) -> ApiError:
    return ApiError(400, "invalid_request_error", message)
