"""The client of a notebook's first cell: simulated unless live mode is asked for."""

from typing import Any

import httpx2
from anthropic import Anthropic, AsyncAnthropic

from loopkit.client import simulated
from loopkit.client.budget import KERNEL_BUDGET
from loopkit.client.live import AsyncLiveClient, LiveClient
from loopkit.client.settings import REAL_API, Settings, SetupError, read_settings
from loopkit.simulator import DEFAULT_MODEL, find_model


def connect() -> Anthropic:
    """A real SDK client. It prints which mode is on."""
    return Anthropic(**_arguments(LiveClient, simulated.SimulatedClient))


def connect_async() -> AsyncAnthropic:
    """The same as `connect()`, for `await`."""
    return AsyncAnthropic(**_arguments(AsyncLiveClient, simulated.AsyncSimulatedClient))


def _arguments(live_class: type, simulated_class: type) -> dict[str, Any]:
    settings = read_settings()
    return _live(settings, live_class) if settings.live else _simulated(settings, simulated_class)


def _simulated(settings: Settings, client_class: type) -> dict[str, Any]:
    if not find_model(settings.model):
        raise SetupError(
            f"The simulator has no model {settings.model}: it is retired, misspelt or too new. "
            f"Remove LOOPKIT_MODEL from .env and the environment to get {DEFAULT_MODEL}."
        )
    print(f"Simulated mode: the real SDK talks to a simulator of {settings.model}. No key, network or cost.")
    return simulated.NO_CREDENTIALS | {"http_client": client_class()}


def _live(settings: Settings, client_class: type) -> dict[str, Any]:
    if not settings.key:
        raise SetupError(
            "LOOPKIT_MODE is live, but there is no key. Add ANTHROPIC_API_KEY to .env (see .env.example) "
            "and run this cell again, or set LOOPKIT_MODE=simulated."
        )
    # The HTTP library would refuse such a key too, and quote it in the error.
    if not all("!" <= character <= "~" for character in settings.key):
        raise SetupError(
            f"The key from {settings.key_source} holds a space, a curly quote or another character that no "
            "key has. Paste it again."
        )
    if not find_model(settings.model):
        simulated.stand_ins.add(settings.model)
    KERNEL_BUDGET.limit_usd = settings.budget_usd
    host = httpx2.URL(settings.base_url).netloc.decode()
    server = "the real API" if settings.base_url == REAL_API else host
    print(
        f"Live mode: requests go to {settings.model} at {server} with the key from {settings.key_source}. "
        f"This kernel may spend ${settings.budget_usd:g}. Staged cells, widgets and checks stay simulated.\n"
        f"Settings file: {settings.file or 'none found'}"
    )
    return {"api_key": settings.key, "base_url": settings.base_url, "http_client": client_class(settings)}
