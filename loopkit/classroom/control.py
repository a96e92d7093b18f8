"""The instructor's side of the server: on loopback, behind a secret, on a port of its own."""

import secrets

from tornado.httpserver import HTTPServer
from tornado.web import Application

from loopkit.classroom.events import COMMAND
from loopkit.classroom.journal import Journal
from loopkit.classroom.kernel_client import Board, Invitation
from loopkit.classroom.results import survivors
from loopkit.classroom.web import Denied, Handler


class Control(Handler):
    def initialize(self, journal: Journal, secret: str, invitation: Invitation | None) -> None:
        self.journal, self.secret, self.invitation = journal, secret, invitation

    def prepare(self) -> None:
        offered = self.request.headers.get("Authorization", "")
        if not secrets.compare_digest(offered.encode(), f"Bearer {self.secret}".encode()):
            raise Denied(403, "This kernel belongs to another class. Restart it.")

    def post(self, key: str) -> None:
        self.journal.record(COMMAND.validate_json(self.request.body))
        self.get(key)

    def get(self, key: str) -> None:
        room = self.journal.room
        poll = room.polls.get(key)
        board = Board(
            spread=poll.spread() if poll else [],
            hands=poll.rounds[-1].hands if poll and poll.rounds else {},
            is_open=room.is_voting(key),
            reveal=poll.reveal if poll else None,
            invitation=self.invitation,
            joined=len(room.devices),
            # Not while the count is live: this walks every vote of the class.
            survivors=[] if room.is_voting(key) else survivors(room.polls.values()),
            error_message=self.journal.error_message,
        )
        self.finish(board.model_dump(mode="json"))


def control_server(journal: Journal, secret: str, invitation: Invitation | None) -> HTTPServer:
    shared = {"journal": journal, "secret": secret, "invitation": invitation}
    routes = Application([(r"/polls/(\w+)", Control, shared)], log_function=lambda handler: None)
    return HTTPServer(routes, max_body_size=2**20)
