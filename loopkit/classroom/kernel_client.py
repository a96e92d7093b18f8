"""The kernel's HTTP client for the class server, and the data that it gets back."""

import json
import os
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

from pydantic import BaseModel

from loopkit.classroom.events import Command, Hands, Reveal
from loopkit.classroom.results import Survivor
from loopkit.classroom.room import Count, Refused

LOOPBACK = "127.0.0.1"
VARIABLE = "LOOPKIT_CLASSROOM"  # holds PORT:SECRET


@dataclass(frozen=True)
class Invitation:
    address: str
    code: str
    link: str


class Board(BaseModel, frozen=True):
    """All that the projector needs to draw one prediction."""

    spread: list[list[Count]] = []
    hands: dict[int, Hands] = {}
    is_open: bool = False
    reveal: Reveal | None = None
    invitation: Invitation | None = None
    joined: int = 0
    survivors: list[Survivor] = []
    error_message: str = ""


def call(key: str, command: Command | None = None) -> Board:
    """Carry out the command, if there is one, and fetch the board of the poll with this key."""
    port, _, secret = os.environ.get(VARIABLE, "").partition(":")
    if not (port.isdecimal() and secret):
        raise ConnectionError(f"{VARIABLE} was not set by `loopkit lab --teach`")
    method, body = ("POST", command.model_dump_json().encode()) if command else ("GET", None)
    try:
        # Unlike urllib and httpx, http.client never goes through a proxy named in the environment.
        with closing(HTTPConnection(LOOPBACK, int(port), timeout=5)) as connection:
            connection.request(method, f"/polls/{key}", body, {"Authorization": f"Bearer {secret}"})
            response = connection.getresponse()
            content = response.read()
        if response.status == 200:
            return Board.model_validate_json(content)
        reason = json.loads(content)["error"]
    except (HTTPException, ValueError, LookupError) as error:
        raise ConnectionError("its reply made no sense") from error
    raise Refused(reason) if response.status == 409 else ConnectionError(reason)
