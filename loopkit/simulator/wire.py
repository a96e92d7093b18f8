"""The HTTP response and error types that every stage of the simulator shares."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

MAX_BODY_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    body: bytes
    scenario: str | None = None
    drops: bool = False  # The connection breaks after these bytes.


@dataclass(eq=False)
class ApiError(Exception):
    """An answer other than a 200."""

    status: int
    type: str
    message: str
    headers: dict[str, str] = field(default_factory=dict)
    details: Json | None = None

    def __str__(self) -> str:
        return self.message


class ConnectionDropped(Exception):
    """The connection closes with no response."""


def too_large() -> ApiError:
    return ApiError(413, "request_too_large", "Request exceeds the maximum allowed number of bytes.")
