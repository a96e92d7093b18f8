"""HTTP clients for the real API: they log, keep to the budget and explain a wrong key or model."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from anthropic import DefaultAsyncHttpxClient, DefaultHttpxClient

from loopkit.client.budget import KERNEL_BUDGET, check_route
from loopkit.client.log import Exchange, Log, keep, log_of
from loopkit.client.offline import NotSent
from loopkit.client.settings import Settings, SetupError

MODELS_PAGE = "https://platform.claude.com/docs/en/about-claude/models/overview"
CANNOT_PAY = re.compile(rb"billing_error|API usage limits|credit balance|enforced_spend_limit_reached")


class Meter(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Follows one exchange. It stands in for the response's stream, so streaming stays incremental."""

    def __init__(self, request: httpx2.Request, settings: Settings, log: Log) -> None:
        check_route(request.method, request.url.path)
        self.settings = settings
        self.exchange = Exchange(self._without_key(request.read()), simulated=False)
        self.reserved = KERNEL_BUDGET.reserve(self.exchange)
        self.chunks: list[bytes] = []
        request.headers["accept-encoding"] = "identity"  # The usage is read from the raw bytes.
        keep(self.exchange, log)

    @contextmanager
    def sending(self) -> Iterator[None]:
        try:
            yield
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, NotSent):
            KERNEL_BUDGET.settle(self.reserved, 0.0)  # It never arrived. Any later failure may be billed.
            raise

    def watch(self, response: httpx2.Response) -> None:
        self.exchange.note_response(response.status_code, response.headers)
        self.source: Any = response.stream
        response.stream = self

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self.source:
            self.chunks.append(chunk)
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self.source:
            self.chunks.append(chunk)
            yield chunk

    def close(self) -> None:
        self.source.close()
        self._settle()

    async def aclose(self) -> None:
        await self.source.aclose()
        self._settle()

    def _settle(self) -> None:
        exchange = self.exchange
        exchange.received = self._without_key(b"".join(self.chunks))
        if exchange.status != 200 or exchange.stop_reason:  # An abandoned stream keeps its worst case.
            KERNEL_BUDGET.settle(self.reserved, exchange.cost_usd)
            self.reserved = exchange.cost_usd

    def _without_key(self, body: bytes) -> bytes:
        return body.replace(self.settings.key.encode(), b"[key]") if len(self.settings.key) > 15 else body

    def explain_setup_faults(self) -> None:
        if self.exchange.status == 401:
            raise SetupError(
                f"The API did not accept the key from {self.settings.key_source}. Create one in the Claude "
                "Console, save it in .env as ANTHROPIC_API_KEY and run the first cell again, or set "
                "LOOPKIT_MODE=simulated."
            )
        if self.exchange.status != 200 and CANNOT_PAY.search(self.exchange.received):
            raise SetupError(
                "The account of this key has used up its credit or its spend limit. Your code is not the "
                "cause. Check Billing and Limits in the Claude Console, or set LOOPKIT_MODE=simulated. "
                f"The API said: {self.exchange.error}"
            )
        if self.exchange.status == 404 and self.exchange.error == f"model: {self.settings.model}":
            raise SetupError(
                f"The API has no model {self.settings.model}: it is retired or misspelt. Set "
                f"LOOPKIT_MODEL in .env to a current one from {MODELS_PAGE}, then run the first cell again."
            )


class Metered:
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings, self.log = settings, log_of(self)


class LiveClient(Metered, DefaultHttpxClient):
    def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        meter = Meter(request, self.settings, self.log)
        with meter.sending():
            response = super().send(request, stream=True, **options)
        meter.watch(response)
        if response.is_error or not stream:
            response.read()
            meter.explain_setup_faults()
        return response


class AsyncLiveClient(Metered, DefaultAsyncHttpxClient):
    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        meter = Meter(request, self.settings, self.log)
        with meter.sending():
            response = await super().send(request, stream=True, **options)
        meter.watch(response)
        if response.is_error or not stream:
            await response.aread()
            meter.explain_setup_faults()
        return response
