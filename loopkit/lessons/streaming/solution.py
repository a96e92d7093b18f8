import time
from collections.abc import Callable
from typing import Any

from anthropic import Anthropic, APIError
from anthropic.types import Message

RESTART = "\n[Starting again]\n"


def send(client: Anthropic, show: Callable[[str], object], **request: Any) -> Message:
    for attempt in range(3):
        if attempt:
            show(RESTART)
            time.sleep(attempt / 2)
        with client.messages.stream(**request) as stream:  # The SDK retries a failure to open it.
            try:
                for event in stream:
                    if event.type == "text":
                        show(event.text)
                    elif event.type == "message_stop":
                        return event.message
            except APIError:
                continue
    raise ConnectionError("The stream broke three times.")
