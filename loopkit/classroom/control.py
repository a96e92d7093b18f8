"""The instructor's side of the server: on loopback, behind a secret, on a port of its own."""

import secrets

from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError

from loopkit.classroom.events import COMMAND
from loopkit.classroom.journal import Journal
from loopkit.classroom.kernel_client import Board, JoinDetails
from loopkit.classroom.results import misconceptions
from loopkit.classroom.room import Round
from loopkit.classroom.web import Handler

SECONDS_BETWEEN_COUNTS, SECONDS_TO_HOLD = 0.25, 4


class ControlHandler(Handler):
    def initialize(self, journal: Journal, secret: str, join_details: JoinDetails | None) -> None:
        self.journal, self.secret, self.join_details = journal, secret, join_details

    def prepare(self) -> None:
        offered = self.request.headers.get("Authorization", "")
        if not secrets.compare_digest(offered.encode(), f"Bearer {self.secret}".encode()):
            raise HTTPError(403, reason="This kernel belongs to another class. Restart it.")

    async def post(self, key: str) -> None:
        self.journal.record(COMMAND.validate_json(self.request.body))
        await self.get(key)

    async def get(self, key: str) -> None:
        room = self.journal.room
        seconds = SECONDS_BETWEEN_COUNTS if room.open_round_of(key) else SECONDS_TO_HOLD
        await self.journal.wait_for_command(self.get_query_argument("seen", ""), seconds)
        poll, number = room.polls.get(key), room.open_round_of(key)
        current = poll.rounds[number - 1] if poll and number else Round()
        wants_results = self.get_query_argument("results", "") == "1"  # They walk every vote of the class.
        board = Board(
            revision=room.revision,
            question=poll.question if poll else None,
            tally=poll.tally() if poll else [],
            open_round=number,
            votes_cast=current.votes_cast(),
            hands=current.hands,
            reveal=poll.reveal if poll else None,
            join_details=self.join_details,
            misconceptions=misconceptions(room.classes[-1]) if wants_results else [],
            error_message=self.journal.error_message,
        )
        self.finish(board.model_dump(mode="json"))


def control_server(journal: Journal, secret: str, join_details: JoinDetails | None) -> HTTPServer:
    shared = {"journal": journal, "secret": secret, "join_details": join_details}
    routes = Application([(r"/polls/(\w+)", ControlHandler, shared)], log_function=lambda handler: None)
    return HTTPServer(routes, max_body_size=2**20)
