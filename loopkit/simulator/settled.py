"""A loop resends its history with every request. This spares reading, checking and counting it again.

It changes no answer: whatever is not plainly the last request's history plus more goes the long way.
"""

import re
from dataclasses import dataclass, field

from pydantic_core import to_json

from loopkit.simulator.tokens import CountedHistory, history_tokens
from loopkit.simulator.wire import Json

WORTH_KEEPING_BYTES = 2000
# How an SDK's body starts: a few simple fields, then the messages.
OPENING = re.compile(rb'\{(?:"\w+":(?:\d+|"[\w.-]*"),)*"messages":\[')
# Blocks with only these keys matter to no rule outside their own round.
PLAIN_KEYS = {
    "type",
    "text",
    "citations",
    "id",
    "name",
    "input",
    "caller",
    "tool_use_id",
    "content",
    "is_error",
}
PLAIN_TYPES = ("text", "tool_use", "tool_result")


@dataclass(frozen=True)
class Settled:
    """The start of an accepted history, up to an assistant turn, so that no call in it is still open."""

    opening: bytes = b""
    head: bytes = b""  # the opening and the messages, as they stand in a body
    messages: list[Json] = field(default_factory=list)
    tokens: int = 0

    def cut_from(self, body: bytes) -> bytes | None:
        """The body without these messages, if it holds them."""
        if not self.messages or not body.startswith(self.head):
            return None
        rest = body[len(self.head) :]
        may_name_messages_again = b'"messages"' in rest or b"\\u00" in rest
        return None if may_name_messages_again else self.opening + rest

    def put_before(self, rest: Json) -> Json:
        """The whole request again, given a valid one for the remainder."""
        history = CountedHistory(self.messages + rest["messages"])
        history.counted = len(self.messages), self.tokens
        return rest | {"messages": history}

    def advanced(self, body: bytes, messages: list[Json]) -> "Settled":
        """Take in all but the last round of an accepted request."""
        if len(body) < WORTH_KEEPING_BYTES or not (opening := OPENING.match(body)):
            return self
        known = self if self.messages and body.startswith(self.head) else Settled(opening[0], opening[0])
        cuts = range(len(messages) - 1, len(known.messages), -1)
        cut = next(
            (n for n in cuts if (messages[n - 1]["role"], messages[n]["role"]) == ("user", "assistant")), 0
        )
        new = messages[len(known.messages) : cut]
        if not new or not all(map(_is_plain, new)):
            return known
        head = known.head + to_json(new)[1:-1] + b","
        if not body.startswith(head):
            return known
        return Settled(known.opening, head, known.messages + new, known.tokens + history_tokens(new))


def _is_plain(message: Json) -> bool:
    blocks = () if type(message["content"]) is str else message["content"]
    return message["role"] != "system" and all(
        block["type"] in PLAIN_TYPES and block.keys() <= PLAIN_KEYS for block in blocks
    )
