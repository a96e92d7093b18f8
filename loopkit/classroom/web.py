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


class HttpError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


class Handler(RequestHandler):
    """Turns every refusal into `{"error": reason}`."""

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def write_error(self, status_code: int, **details: Any) -> None:
        _, error, _ = details.get("exc_info", (None, None, None))
        denied = _as_http_error(error) or HttpError(status_code, HTTPStatus(status_code).phrase)
        self.set_status(denied.status)
        self.finish({"error": denied.reason})

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not _as_http_error(value):
            super().log_exception(typ, value, tb)


def _as_http_error(error: BaseException | None) -> HttpError | None:
    if isinstance(error, ValidationError):
        return HttpError(400, "That request is not well formed.")
    if isinstance(error, InvalidEvent):
        return HttpError(409, str(error))
    return error if isinstance(error, HttpError) else None
