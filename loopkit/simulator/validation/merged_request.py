"""A request as the API's rules see it: neighbouring messages of one role merged into a single turn."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from loopkit.simulator.blocks import as_blocks
from loopkit.simulator.models import Model, find_model
from loopkit.simulator.wire import Json

LocatedBlock = tuple[int, int, Json]  # A block, after the index of its turn and its index in that turn.
Violation = tuple[str, str]  # Where a rule is broken in the request as sent, and the API's message.


@dataclass(frozen=True)
class MergedRequest:
    """Turns are parallel lists and not objects, for speed: this is built for every request."""

    request: Json
    model: Model | None
    version: str
    roles: list[str]
    turns: list[list[Json]]
    first_message: list[int]
    blocks: defaultdict[str, list[LocatedBlock]]  # By type, so that a rule visits only what it is about.

    @property
    def is_forced(self) -> bool:
        return "tool_choice" in self.request and self.request["tool_choice"]["type"] in ("any", "tool")

    @property
    def thinking_kind(self) -> str | None:
        return self.request["thinking"]["type"] if "thinking" in self.request else None

    @property
    def output_format(self) -> Json | None:
        return (self.request.get("output_config") or {}).get("format")

    @property
    def thinks(self) -> bool:
        return (self.model or Model("")).thinks(self.request)

    @cached_property
    def images(self) -> list[tuple[int, int, str, Json]]:
        """Each image's turn, position, and path inside a result if it is in one."""
        return [(turn, position, "", image) for turn, position, image in self.blocks["image"]] + [
            (turn, position, f".tool_result.content.{index}", part)
            for turn, position, result in self.blocks["tool_result"]
            if type(result.get("content")) is list
            for index, part in enumerate(result["content"])
            if part["type"] == "image"
        ]

    def where(self, turn: int, position: int | None = None) -> str:
        """The place, in the messages as sent, of a turn or of one of its blocks."""
        if position is None:
            return f"messages.{self.first_message[turn]}"
        return self._places[turn][position]

    def at_block(self, turn: int, position: int, problem: str) -> Violation:
        """A violation whose message is the API's path to a block, followed by `problem`."""
        return self.where(turn, position), f"messages.{turn}.content.{position}{problem}"

    @cached_property
    def _places(self) -> list[list[str]]:
        messages = self.request["messages"]
        return [
            [
                f"messages.{index}.content.{position}"
                for index in range(start, end)
                for position in range(len(as_blocks(messages[index]["content"])))
            ]
            for start, end in pairwise([*self.first_message, len(messages)])
        ]


def merge(request: Json, version: str = "") -> MergedRequest:
    """Needs a request whose fields are well formed."""
    roles: list[str] = []
    turns: list[list[Json]] = []
    first_message: list[int] = []
    blocks: defaultdict[str, list[LocatedBlock]] = defaultdict(list)
    role, turn = None, -1
    current: list[Json] = []
    for index, message in enumerate(request["messages"]):
        content = message["content"]
        if message["role"] != role:
            if message["role"] == "system" and content == []:
                continue  # A bare directive may stand anywhere, and is no turn.
            role, turn, current = message["role"], turn + 1, []
            roles.append(role)
            turns.append(current)
            first_message.append(index)
        for block in content if type(content) is list else as_blocks(content):
            blocks[block["type"]].append((turn, len(current), block))
            current.append(block)
    model = find_model(request.get("model", ""))
    return MergedRequest(request, model, version, roles, turns, first_message, blocks)
