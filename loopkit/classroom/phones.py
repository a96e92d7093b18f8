"""The only part that the network can reach: one page, and joining, following and voting."""

import secrets
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.web import Application, HTTPError

from loopkit.classroom.events import Ballot, Join, PhoneAccess, StrictModel, Vote
from loopkit.classroom.journal import Journal
from loopkit.classroom.room import MAX_DEVICES, Room
from loopkit.classroom.web import Handler

MAX_BODY_BYTES, MAX_HEADER_BYTES = 1024, 8192
# JupyterLab shares this process and its 4,096 open files. On Windows, select() fails past 512 sockets.
MAX_CONNECTIONS = 500 if sys.platform == "win32" else 3000
SECONDS_TO_HOLD = 20
# Each is (burst size, refill per second).
DEVICE_RATE = (30, 3)
NEWCOMER_RATE = (4000, 200)  # by address, for requests from phones that have not joined
WRONG_CODE_RATE = (200, 1)  # by address

PAGE = Path(__file__).with_name("phone")
FILES = {
    "": ("index.html", "text/html"),
    "phone.css": ("phone.css", "text/css"),
    "phone.js": ("phone.js", "text/javascript"),
}


class TokenBucket:
    def __init__(self, rate: tuple[int, int], _owner: str) -> None:
        """`_owner` only tells buckets apart in the cache of `phone_server`."""
        self.most, self.per_second = rate
        self.left, self.checked = float(self.most), time.monotonic()

    def require(self, otherwise: str) -> None:
        now = time.monotonic()
        self.left, self.checked = min(self.most, self.left + (now - self.checked) * self.per_second), now
        if self.left < 1:
            raise HTTPError(429, reason=otherwise)


class JoinRequest(StrictModel, frozen=True):
    code: str


def phone_view(room: Room, device: str) -> dict[str, Any]:
    """No tally, and nobody else's vote. The server does not hold the answer before the reveal."""
    poll = room.polls.get(room.showing)
    # A phone that joined after a reveal is not shown it, since it may belong to the next class.
    if not poll or (room.devices[device] > room.shown_at if poll.reveal else not poll.last_opened):
        return {"revision": room.revision, "phase": "waiting"}
    number = room.open_round or len(poll.held_rounds())
    ballot = poll.rounds[max(number - 1, 0)].counted_ballots().get(device)
    return {
        "revision": room.revision,
        "phase": "revealed" if poll.reveal else "open" if room.open_round else "closed",
        "key": room.showing,
        "question": poll.question.model_dump(exclude={"topic"}),
        "round": number,
        "vote": ballot and ballot.model_dump(include={"round", "option", "confidence"}),
        "happened": poll.reveal and poll.reveal.happened,
    }


class PhoneHandler(Handler):
    def initialize(self, journal: Journal, access: PhoneAccess, bucket: Callable[..., TokenBucket]) -> None:
        self.journal, self.room, self.access = journal, journal.room, access
        self.device = self.get_cookie("device") or ""
        self.bucket = bucket

    def prepare(self) -> None:
        # A phone that has joined has its own rate limit, which others at the same address cannot use up.
        key = (DEVICE_RATE, self.device) if self.has_joined() else (NEWCOMER_RATE, self.request.remote_ip)
        bucket = self.bucket(*key)
        bucket.require("Too many requests. Wait a moment.")
        bucket.left -= 1

    def has_joined(self) -> bool:
        return self.device in self.room.devices

    def require_joined(self) -> None:
        if not self.has_joined():
            raise HTTPError(401, reason="Type the room code from the projector.")


class FileHandler(PhoneHandler):
    def get(self, path: str) -> None:
        name, media_type = FILES[path]
        self.set_header("Content-Type", f"{media_type}; charset=utf-8")
        self.finish((PAGE / name).read_bytes())


class JoinHandler(PhoneHandler):
    def post(self) -> None:
        code = JoinRequest.model_validate_json(self.request.body).code.strip()
        # The ticket is too long to guess, so the QR code works even while someone is guessing codes.
        if not secrets.compare_digest(code.encode(), self.access.ticket.encode()):
            guesses = self.bucket(WRONG_CODE_RATE, self.request.remote_ip)
            guesses.require("Too many wrong codes. Scan the QR code, or try again in a moment.")
            if code.upper() != self.access.code:
                guesses.left -= 1
                raise HTTPError(403, reason="That is not the room code. Check the projector.")
        if not self.has_joined():
            self.device = secrets.token_urlsafe(12)
            self.journal.record(Join(device=self.device))
            self.set_cookie("device", self.device, expires_days=7, httponly=True, samesite="Strict")
        self.finish({})


class StateHandler(PhoneHandler):
    async def get(self) -> None:
        self.require_joined()
        await self.journal.wait_for_command(self.get_query_argument("seen", ""), SECONDS_TO_HOLD)
        self.require_joined()  # A new class may have begun meanwhile.
        self.finish(phone_view(self.room, self.device))


class VoteHandler(PhoneHandler):
    def post(self) -> None:
        self.require_joined()
        self.journal.record(Vote(device=self.device, ballot=Ballot.model_validate_json(self.request.body)))
        self.finish(phone_view(self.room, self.device))


class NotFoundHandler(PhoneHandler):
    def prepare(self) -> None:
        super().prepare()
        raise HTTPError(404, reason="There is only the vote page here.")


class BoundedServer(HTTPServer):
    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        if len(self._connections) < MAX_CONNECTIONS:
            super().handle_stream(stream, address)
        else:
            stream.close()


def phone_server(journal: Journal, access: PhoneAccess) -> HTTPServer:
    shared = {"journal": journal, "access": access, "bucket": lru_cache(4 * MAX_DEVICES)(TokenBucket)}
    handlers = {r"/(|phone\.css|phone\.js)": FileHandler, "/join": JoinHandler, "/state": StateHandler}
    handlers |= {"/vote": VoteHandler, ".*": NotFoundHandler}
    routes: list[Any] = [(path, handler, shared) for path, handler in handlers.items()]
    return BoundedServer(
        Application(routes, log_function=lambda handler: None),
        max_body_size=MAX_BODY_BYTES,
        max_header_size=MAX_HEADER_BYTES,
        idle_connection_timeout=SECONDS_TO_HOLD,
        body_timeout=SECONDS_TO_HOLD,
    )
