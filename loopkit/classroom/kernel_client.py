"""The kernel's HTTP client for the class server, and the data that it gets back."""

import json
import os
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

import segno
from pydantic import BaseModel

from loopkit.classroom.events import Command, Hands, PollQuestion, Reveal
from loopkit.classroom.results import Misconception
from loopkit.classroom.room import Count, InvalidEvent
from loopkit.primm.kernel import CLASSROOM_VARIABLE

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class JoinDetails:
    address: str
    code: str
    link: str

    def qr_code(self) -> str:
        """Black on white in either theme, since many cameras read nothing else."""
        return segno.make_qr(self.link).svg_data_uri(light="white", scale=10)


class Board(BaseModel, frozen=True):
    """All that the projector needs to draw one prediction."""

    revision: int = 0
    question: PollQuestion | None = None
    tally: list[list[Count]] = []
    open_round: int = 0
    votes_cast: int = 0  # in the open round, as are the hands
    hands: dict[int, Hands] = {}
    reveal: Reveal | None = None
    join_details: JoinDetails | None = None
    misconceptions: list[Misconception] = []
    error_message: str = ""


def call(key: str, command: Command | None = None, *, results: bool = False, seen: int = -1) -> Board:
    """Send the command, if any, and fetch the poll's board. The server waits while at revision `seen`."""
    port, _, secret = os.environ.get(CLASSROOM_VARIABLE, "").partition(":")
    if not (port.isdecimal() and secret):
        raise ConnectionError(f"{CLASSROOM_VARIABLE} was not set by `loopkit lab --teach`")
    method, body = ("POST", command.model_dump_json().encode()) if command else ("GET", None)
    try:
        # Unlike urllib and httpx, http.client never goes through a proxy named in the environment.
        with closing(HTTPConnection(LOOPBACK, int(port), timeout=5)) as connection:
            path = f"/polls/{key}?results={results:d}&seen={seen}"
            connection.request(method, path, body, {"Authorization": f"Bearer {secret}"})
            response = connection.getresponse()
            content = response.read()
        if response.status == 200:
            return Board.model_validate_json(content)
        reason = json.loads(content)["error"]
    except (HTTPException, ValueError, LookupError) as error:
        raise ConnectionError("its reply made no sense") from error
    raise InvalidEvent(reason) if response.status == 409 else ConnectionError(reason)
