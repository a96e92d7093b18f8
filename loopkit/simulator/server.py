"""The simulator on a loopback port, for any script in any language."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from pydantic_core import from_json
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler, stream_request_body

from loopkit.simulator.api import Simulator, error_response
from loopkit.simulator.scenarios import NAMED
from loopkit.simulator.wire import MAX_BODY_BYTES, ApiError, ConnectionDropped, Response, too_large

HOST = "127.0.0.1"
MAX_CLIENTS, MAX_LOG_LINE = 256, 600
STAGED_PATH = re.compile(r"/scenarios/(?P<names>[^/]{1,2000})(?P<client>/[^/]{1,100})?(?P<route>/v1/.*)")

Dispatch = Callable[[str], tuple[Simulator, str]]  # From a path to its simulator and its route.

BANNER = """\
ANTHROPIC_BASE_URL={url}
Every reply is simulated. Any dummy key works, such as ANTHROPIC_API_KEY=none.
To stage replies, use {url}/scenarios/NAME,NAME as the base URL. Stop with Ctrl+C."""


def serve(port: int, scenarios: Sequence[str] = ()) -> None:
    """Answer requests until interrupted. Port 0 picks a free one."""
    shared = staged_simulator(scenarios)
    if not 0 <= port <= 65535:
        raise ValueError(f"{port} is not a port. Choose one from 0 to 65535.")
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve_for_ever(port, shared))


def staged_simulator(names: Sequence[str]) -> Simulator:
    for name in names:
        if name not in NAMED:
            raise ValueError(f"There is no scenario named {name!r}. Choose from: {', '.join(NAMED)}.")
    return Simulator(NAMED[name]() for name in names)


def listen(port: int, dispatch: Dispatch, log: Callable[[str], None]) -> tuple[HTTPServer, str]:
    """Start a server on the running event loop. Returns it with its base URL."""
    try:
        sockets = bind_sockets(port, HOST, backlog=1024)
    except OSError as error:
        advice = "Choose another with --port, or --port 0 for any free one."
        raise OSError(f"Cannot listen on port {port}: {error.strerror}. {advice}") from None
    routes = Application([(".*", _Handler, {"dispatch": dispatch, "log": log})], log_function=lambda _: None)
    # Tornado would drop an oversized body's connection with no response; the handler sends a 413.
    server = HTTPServer(routes, max_body_size=2**62)
    server.add_sockets(sockets)
    return server, f"http://{HOST}:{sockets[0].getsockname()[1]}"


async def _serve_for_ever(port: int, shared: Simulator) -> None:
    @lru_cache(maxsize=MAX_CLIENTS)
    def own_simulator(names: str, _client: str | None) -> Simulator:
        return staged_simulator(names.split(","))

    def dispatch(path: str) -> tuple[Simulator, str]:
        if staged := STAGED_PATH.fullmatch(path):
            return own_simulator(staged["names"], staged["client"]), staged["route"]
        return shared, path

    _say(BANNER.format(url=listen(port, dispatch, _say)[1]))
    await asyncio.Event().wait()


@stream_request_body
class _Handler(RequestHandler):
    def initialize(self, dispatch: Dispatch, log: Callable[[str], None]) -> None:
        self._dispatch, self._print = dispatch, log
        self._body = bytearray()
        self._refused = False

    def prepare(self) -> None:
        declared = self.request.headers.get("content-length", "")
        if declared.isdecimal() and float(declared) > MAX_BODY_BYTES:
            self._refuse_size()

    def data_received(self, chunk: bytes) -> None:
        if not self._refused:
            self._body += chunk
            if len(self._body) > MAX_BODY_BYTES:
                self._refuse_size()

    def _refuse_size(self) -> None:
        """Answer at once, but go on reading: a client cut off in mid-send never sees the answer."""
        self._refused, self._body = True, bytearray()
        self._send(error_response(too_large()))
        self.flush()

    async def post(self, *_: str, **__: str) -> None:
        if self._refused:
            return
        request = self.request
        try:
            simulator, route = self._dispatch(request.path)
            response = simulator.handle(str(request.method), route, request.headers, bytes(self._body))
            self._send(response)
            if response.drops:
                await self.flush()
                raise ConnectionDropped
        except ValueError as unknown_scenario:
            self._send(error_response(ApiError(404, str(unknown_scenario))))
        except ConnectionDropped:
            self._log_line("connection dropped (staged)")
            self.detach().close()

    get = head = put = patch = delete = options = post

    def write_error(self, status_code: int, **_: Any) -> None:
        """Tornado's own refusals, such as an unknown method, in the API's format."""
        self._send(error_response(ApiError(status_code, HTTPStatus(status_code).phrase)))

    def _send(self, response: Response) -> None:
        self.set_status(response.status)
        for name, value in response.headers.items():
            self.set_header(name, value)
        promised = len(response.body) + response.drops  # A byte that never comes shows the client a break.
        self.set_header("content-length", promised)
        self.write(response.body)
        self._log_line(_summary(response))

    def _log_line(self, outcome: str) -> None:
        """One line, with no header or query (a key could be in either) and no control character."""
        line = f"{self.request.method} {self.request.path[:200]} {outcome}"[:MAX_LOG_LINE]
        self._print(line.encode("unicode_escape").decode())


def _say(text: str) -> None:
    with contextlib.suppress(OSError):  # Whoever read the log may have gone, as after `| head -1`.
        print(text, flush=True)


def _summary(response: Response) -> str:
    if response.status == 200:
        reason = b"".join(re.findall(rb'"stop_reason":"(\w+)"', response.body)[-1:]).decode()
    else:
        reason = from_json(response.body)["error"]["message"]
    staged = f" (staged: {response.scenario})" if response.scenario else ""
    return f"{response.status}{staged} {reason}".rstrip()
