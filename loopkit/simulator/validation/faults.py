"""Every reason for which the API would reject a request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from loopkit.simulator.validation import history_rules
from loopkit.simulator.validation.drop_malformed import ROLES, drop_malformed, place_of
from loopkit.simulator.validation.fields import ANY, BLOCKS, OPTIONAL, SERVER_RESULTS, Path, field_errors
from loopkit.simulator.validation.merged_request import MergedRequest, merge
from loopkit.simulator.validation.schema_rules import TOOL_DOCS
from loopkit.simulator.wire import Json

NOT_JSON = "The request body is not valid JSON"
HALF_A_CHARACTER = f"{NOT_JSON}: no low surrogate in string"


@dataclass(frozen=True)
class Fault:
    rule: str
    where: str  # In the request as sent, such as "messages.3.content.1"; `message` may count merged turns.
    message: str
    status: int = 400


def faults(request: Any, *, version: str = "", counting: bool = False) -> Iterator[Fault]:
    """Yield every fault, starting with the one that the API would give.

    `version` is the anthropic-version header, if known. `counting` is for the count_tokens route.
    """
    if not isinstance(request, dict):
        yield Fault("malformed_field", "request", "The request body must be a JSON object.")
        return
    malformed = list(field_errors(request, counting))
    merged = None if malformed else merge(request, version)
    if merged is None or not set(merged.roles).issubset(ROLES):
        yield from _unexpected_roles(request)
        for path, problem in malformed:
            yield Fault("malformed_field", _dotted(place_of(path)), f"{_dotted(path)}: {problem}")
        merged = merge(drop_malformed(request, [path for path, _ in malformed]), version)
    if merged.model is None and "model" in merged.request:
        yield Fault("unknown_model", "model", f"model: {request['model']}", 404)
    found = [
        Fault(rule.__name__, where, message)
        for rule in history_rules.RULES
        for where, message in rule(merged)
    ]
    yield from sorted(found, key=_turn_named)


def merge_readable(request: Json) -> MergedRequest:
    """Merge any request: whatever is malformed is left out or blanked, and all else keeps its index."""
    return merge(drop_malformed(request, [path for path, _ in field_errors(request)]))


def unchecked_parts(merged: MergedRequest) -> list[str]:
    """What the real API checks in this request, and the rules here do not or only in part."""
    request, blocks = merged.request, merged.blocks
    tools, signatures = request.get("tools", ()), [block["signature"] for _, _, block in blocks["thinking"]]
    present = {
        **{f"`{name}`": OPTIONAL.get(name) is ANY or name == "context_management" for name in request},
        **{f"`{kind}` blocks": BLOCKS.get(kind) is ANY and found for kind, found in blocks.items()},
        **{f"the `{tool['type']}` tool": True for tool in tools if tool.get("type") not in (None, "custom")},
        "thinking signatures": any(not signature.startswith("simulated") for signature in signatures),
        "the content of images and documents": merged.images or blocks["document"],
        "the content of server tool results": any(blocks[kind] for kind in SERVER_RESULTS),
        "whether a strict schema is too complex": merged.output_format or any(t.get("strict") for t in tools),
    }
    return [part for part, is_present in present.items() if is_present]


def _unexpected_roles(request: Json) -> Iterator[Fault]:
    messages = request.get("messages")
    for index, message in enumerate(messages if isinstance(messages, list) else ()):
        role = message.get("role") if isinstance(message, dict) else None
        if isinstance(role, str) and role not in ROLES:
            text = f'messages: Unexpected role "{role}". Allowed roles are "user", "assistant" or "system".'
            if role in ("tool", "function"):
                text += f" For instructions on how to use tools, see {TOOL_DOCS}."
            yield Fault("unexpected_role", f"messages.{index}", text)


def _turn_named(fault: Fault) -> int:
    """The API walks the history from its start, after the checks that name no turn."""
    named = re.match(r"messages\.(\d+)", fault.message)
    return int(named[1]) if named else -1


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))
