"""Runs the class beside JupyterLab, on a thread of its own, so that it outlives every kernel."""

import asyncio
import os
import secrets
import socket
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from ipaddress import IPv4Address
from pathlib import Path
from threading import Thread

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from loopkit.classroom.control import control_server
from loopkit.classroom.events import PhoneAccess
from loopkit.classroom.journal import Journal
from loopkit.classroom.kernel_client import LOOPBACK, JoinDetails
from loopkit.classroom.phones import phone_server
from loopkit.primm.kernel import CLASSROOM_VARIABLE

USUAL_PORT = 8765
CODE_LETTERS, CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 5  # With no vowels, a code spells no word.
# Larger type for this run alone: the instructor's own JupyterLab settings are not written to.
JUPYTER_FILES = Path(__file__).with_name("jupyter")
JUPYTER_OPTIONS = [
    f"--LabApp.app_settings_dir={JUPYTER_FILES}",
    f"--ServerApp.tornado_settings=static_custom_path={JUPYTER_FILES}",
    "--LabApp.custom_css=True",
]


def local_address() -> str:
    """The address that this machine would send from. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # reserved for documentation, so it takes the default route
            return str(probe.getsockname()[0])
    except OSError:
        advice = "Name this machine's address with --host, or use --teach for a show of hands."
        raise OSError(f"No network was found for the phones. {advice}") from None


@contextmanager
def hosted_class(workbook: Path, host: str | None = None, port: int | None = None) -> Iterator[str]:
    """Serve the class, to phones too if there is a `host`, and yield a message for the instructor."""
    with closing(Journal(workbook)) as journal, ExitStack() as stack:
        lines = [f"Teaching. Votes are kept in {journal.path}, and `loopkit results` reports them."]
        servers, join_details = {}, None
        if host is None:
            lines.append("Votes are by show of hands. The class listens on loopback only.")
        else:
            earlier = journal.room.access
            listener = stack.enter_context(_listen_for_phones(host, port, earlier))
            access = _phone_access(listener.getsockname()[1], earlier)
            journal.record(access)
            address = f"{host}:{access.port}"
            join_details = JoinDetails(address, access.code, f"http://{address}/#{access.ticket}")
            servers[listener] = phone_server(journal, access)
            reach = "this machine only" if IPv4Address(host).is_loopback else "anyone on the local network"
            lines.append(f"Phones join at http://{address} with the room code {access.code}.")
            lines.append(f"That page is open to {reach}. It gives no way into JupyterLab.")
            if earlier and earlier.port != access.port:
                lines.append(f"The port was {earlier.port} last time, so phones must join again.")
        secret, listener = secrets.token_urlsafe(24), stack.enter_context(_listen(LOOPBACK, 0))
        servers[listener] = control_server(journal, secret, join_details)
        stack.enter_context(_running(servers))
        os.environ[CLASSROOM_VARIABLE] = f"{listener.getsockname()[1]}:{secret}"
        stack.callback(os.environ.pop, CLASSROOM_VARIABLE, None)
        yield "\n".join(lines)


def _phone_access(port: int, earlier: PhoneAccess | None) -> PhoneAccess:
    if earlier:
        return PhoneAccess(port=port, code=earlier.code, ticket=earlier.ticket)
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    return PhoneAccess(port=port, code=code, ticket=secrets.token_urlsafe(9))


def _listen_for_phones(host: str, port: int | None, earlier: PhoneAccess | None) -> socket.socket:
    try:
        if IPv4Address(host).is_unspecified:
            raise ValueError(host)
    except ValueError:
        raise ValueError(f"--host takes one IPv4 address of this machine, and {host!r} is not one.") from None
    for candidate in [earlier.port if earlier else USUAL_PORT, 0] if port is None else [port]:
        try:
            return _listen(host, candidate)
        except OSError as error:
            cause = error.strerror
    raise OSError(f"Cannot listen for phones on {host}: {cause}. Check --host and --phone-port.")


def _listen(host: str, port: int) -> socket.socket:
    # A whole room connects in the same second, which overflows the default backlog.
    return bind_sockets(port, host, socket.AF_INET, backlog=1024)[0]


@contextmanager
def _running(servers: dict[socket.socket, HTTPServer]) -> Iterator[None]:
    stop: Future[None] = Future()

    async def serve() -> None:
        for listener, server in servers.items():
            server.add_socket(listener)
        await asyncio.wrap_future(stop)
        for server in servers.values():
            server.stop()
            await server.close_all_connections()

    thread = Thread(target=asyncio.run, args=[serve()], name="classroom", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set_result(None)
        thread.join()
