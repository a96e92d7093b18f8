"""The real SDK, with the simulator where the network would be."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import timedelta
from typing import Any

import httpx2
from anthropic import Anthropic

from loopkit.client.log import Exchange, keep, log_of
from loopkit.simulator import DEFAULT_MODEL, ConnectionDropped, Json, Scenario, Simulator

# Naming both keeps the SDK from reading a real key or address from the environment.
NO_CREDENTIALS: dict[str, Any] = {"api_key": "simulated", "base_url": "http://simulator.invalid"}
DROPPED = "Staged: the connection dropped."

# Live models that the simulator does not know. In staged cells, the default model stands in for them.
stand_ins: set[str] = set()


class BrokenBody(httpx2.ByteStream):
    """A response body whose connection drops after its bytes."""

    def __iter__(self) -> Iterator[bytes]:
        yield from super().__iter__()
        raise httpx2.RemoteProtocolError(DROPPED)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk


class Simulating:
    """An HTTP client that skips cookies, redirects and timeouts, to save a tenth of the time."""

    def __init__(self, scenarios: Iterable[Scenario] = (), then: Scenario | None = None) -> None:
        options: dict[str, Any] = {"transport": httpx2.MockTransport(self.answer), "trust_env": False}
        super().__init__(**options)
        self.simulator, self.log = Simulator(scenarios, then), log_of(self)

    def build_request(self, method: str, url: Any, *, timeout: Any = None, **parts: Any) -> httpx2.Request:
        return httpx2.Request(method, url, **parts)

    def answer(self, request: httpx2.Request) -> httpx2.Response:
        body = request.read()
        exchange = Exchange(body)
        keep(exchange, self.log)
        for model in stand_ins:
            body = body.replace(f'"model":"{model}"'.encode(), f'"model":"{DEFAULT_MODEL}"'.encode())
        try:
            answer = self.simulator.handle(request.method, request.url.path, request.headers, body)
        except ConnectionDropped as dropped:
            exchange.scenario = "dropped_connection"
            raise httpx2.RemoteProtocolError(DROPPED, request=request) from dropped
        exchange.note_response(answer.status, answer.headers, answer.body)
        content: Json = {"stream": BrokenBody(answer.body)} if answer.drops else {"content": answer.body}
        response = httpx2.Response(answer.status, headers=answer.headers, request=request, **content)
        response.elapsed = timedelta()
        return response


class SimulatedClient(Simulating, httpx2.Client):
    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        return self.answer(request)


class AsyncSimulatedClient(Simulating, httpx2.AsyncClient):
    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        await request.aread()
        return self.answer(request)


class StagedAnthropic(Anthropic):
    """The SDK's own retry policy on a fake clock: each wait is noted in the log, not slept."""

    def _sleep_for_retry(
        self, *, retries_taken: int, max_retries: int, options: Any, response: httpx2.Response | None
    ) -> None:
        headers = response.headers if response else None
        wait = self._calculate_retry_timeout(max_retries - retries_taken, options, headers)
        log_of(self._client)[-1].waited = wait


def simulate(*scenarios: Scenario, then: Scenario | None = None) -> Anthropic:
    """Simulated even in live mode. Each valid request takes the next scenario; after the last, `then`."""
    return StagedAnthropic(**NO_CREDENTIALS, http_client=SimulatedClient(scenarios, then))
