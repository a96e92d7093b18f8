"""The HTTP response and error types that every stage of the simulator shares."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

MAX_BODY_BYTES = 32 * 1024 * 1024
ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    body: bytes
    drops: bool = False  # The connection breaks after these bytes.

    @property
    def scenario(self) -> str | None:
        return self.headers.get("loopkit-scenario")


@dataclass(eq=False)
class ApiError(Exception):
    """An answer other than a 200."""

    status: int
    message: str
    headers: dict[str, str] = field(default_factory=dict)
    details: Json | None = None

    @property
    def type(self) -> str:
        return ERROR_TYPES.get(self.status, "invalid_request_error" if self.status < 500 else "api_error")

    def __str__(self) -> str:
        return self.message


class ConnectionDropped(Exception):
    """The connection closes with no response."""


def too_large() -> ApiError:
    return ApiError(413, "Request exceeds the maximum allowed number of bytes.")


def too_long(tokens: int, window: int) -> ApiError:
    return ApiError(400, f"prompt is too long: {tokens} tokens > {window} maximum")
