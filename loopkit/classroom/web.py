"""The request handler that the phones' server and the instructor's server share."""

from http import HTTPStatus
from typing import Any

from pydantic import ValidationError
from tornado.web import RequestHandler

from loopkit.classroom.room import InvalidEvent

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Handler(RequestHandler):
    """Turns every refusal into `{"error": reason}`."""

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def write_error(self, status_code: int, **details: Any) -> None:
        _, error, _ = details.get("exc_info", (None, None, None))
        reason = getattr(error, "reason", None) or HTTPStatus(status_code).phrase
        if isinstance(error, ValidationError):
            status_code, reason = 400, "That request is not well formed."
        elif isinstance(error, InvalidEvent):
            status_code, reason = 409, str(error)
        self.set_status(status_code)
        self.finish({"error": reason})

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not isinstance(value, ValidationError | InvalidEvent):
            super().log_exception(typ, value, tb)
