"""The API's rules about the history. Its messages count merged turns; `where` counts messages as sent."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from loopkit.simulator.fields import SERVER_RESULTS
from loopkit.simulator.parameter_rules import PARAMETER_RULES, thinking_kind
from loopkit.simulator.turns import Breach, Merged, Placed, as_blocks
from loopkit.simulator.wire import Json

THINKING = ("thinking", "redacted_thinking")
DIRECTIVE = "the directive-only form (content: [] with output_config) is accepted at any position"
IMAGE_OPENINGS = {"iVBO": "image/png", "/9j/": "image/jpeg", "R0lG": "image/gif", "UklG": "image/webp"}
ONLY_IN = {
    "tool_use": ("assistant", ": `tool_use` blocks can only be in `assistant` messages"),
    "tool_result": ("user", ": `tool_result` blocks can only be in `user` messages"),
    "thinking": ("assistant", ".content: thinking blocks may only be in `assistant` messages"),
    "image": ("user", ".content: 'image' blocks are not permitted within assistant turns."),
}


def no_messages(seen: Merged) -> Iterator[Breach]:
    if not seen.turns:
        yield "messages", "messages: at least one message is required"


def empty_user_turn(seen: Merged) -> Iterator[Breach]:
    if all(seen.turns):
        return
    for turn, blocks in enumerate(seen.turns):
        if not blocks and seen.roles[turn] == "user":
            yield seen.where(turn), f"messages.{turn}: user messages must have non-empty content"


def empty_text(seen: Merged) -> Iterator[Breach]:
    for turn, position, block in seen.blocks["text"]:
        if not block["text"]:
            yield seen.where(turn, position), "messages: text content blocks must be non-empty"
        elif block["text"].isspace() and len(seen.turns[turn]) == 1:
            yield seen.where(turn, position), "messages: text content blocks must contain non-whitespace text"


def misplaced_system_turn(seen: Merged) -> Iterator[Breach]:
    if "system" not in seen.roles:
        return
    for turn, role in enumerate(seen.roles):
        if role != "system":
            continue
        if turn == 0:
            problem = (
                f"messages.0: use the top-level 'system' parameter for the initial system prompt; {DIRECTIVE}"
            )
        elif seen.model and not seen.model.system_role:
            problem = "role 'system' is not supported on this model"
        elif seen.roles[turn + 1 : turn + 2] == ["user"]:
            order = "role 'system' must precede an 'assistant' message or end the array"
            problem = f"messages.{turn}: {order}; {DIRECTIVE}"
        else:
            continue
        yield seen.where(turn), problem


def block_in_wrong_role(seen: Merged) -> Iterator[Breach]:
    roles = seen.roles
    for kind, (role, problem) in ONLY_IN.items():
        for turn, position, _ in seen.blocks[kind]:
            if roles[turn] != role:
                yield seen.where(turn, position), f"messages.{turn}{problem}"


def duplicate_call(seen: Merged) -> Iterator[Breach]:
    for turn, position, _ in _repeats(seen.blocks["tool_use"], "id"):
        yield seen.where(turn, position), f"messages.{turn}.content.{position}: `tool_use` ids must be unique"


def duplicate_result(seen: Merged) -> Iterator[Breach]:
    for turn, position, result in _repeats(seen.blocks["tool_result"], "tool_use_id"):
        yield (
            seen.where(turn, position),
            f"messages.{turn}.content.{position}: each tool_use must have a single result. "
            f"Found multiple `tool_result` blocks with id: {result['tool_use_id']}",
        )


def _repeats(blocks: list[Placed], key: str) -> Iterator[Placed]:
    """The blocks whose id already stands in the same turn."""
    last_turn: dict[str, int] = {}
    for turn, position, block in blocks:
        if last_turn.get(block[key]) == turn:
            yield turn, position, block
        last_turn[block[key]] = turn


def unexpected_result(seen: Merged) -> Iterator[Breach]:
    due = {(turn + 1, call["id"]) for turn, _, call in seen.blocks["tool_use"]}
    running = set()  # A result may keep its call open for more results.
    for turn, position, result in seen.blocks["tool_result"]:
        call_id = result["tool_use_id"]
        if (turn, call_id) not in due and call_id not in running and seen.roles[turn] == "user":
            if turn == 0 and seen.request.get("thread") not in (None, {"type": "create"}):
                continue  # It continues a thread, so the server holds the call.
            yield (
                seen.where(turn, position),
                f"messages.{turn}.content.{position}: unexpected `tool_use_id` found in `tool_result` "
                f"blocks: {call_id}. Each `tool_result` block must have a corresponding `tool_use` block "
                "in the previous message.",
            )
        if "status" in result and result["status"] == "running":
            running.add(call_id)


def unanswered_call(seen: Merged) -> Iterator[Breach]:
    answered, opening_run = set(), (-1, -1)
    for turn, position, result in seen.blocks["tool_result"]:
        # A result that comes after any other kind of block does not count.
        if position == 0 or opening_run == (turn, position):
            answered.add((turn - 1, result["tool_use_id"]))
            opening_run = (turn, position + 1)
    unanswered: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for turn, position, call in seen.blocks["tool_use"]:
        if (turn, call["id"]) not in answered and seen.roles[turn] == "assistant":
            unanswered[turn].setdefault(call["id"], position)
    for turn, positions in unanswered.items():
        yield (
            seen.where(turn, min(positions.values())),
            f"messages.{min(turn + 1, len(seen.turns) - 1)}: `tool_use` ids were found without `tool_result` "
            f"blocks immediately after: {', '.join(positions)}. Each `tool_use` block must have a "
            "corresponding `tool_result` block in the next message.",
        )


def bad_result_content(seen: Merged) -> Iterator[Breach]:
    for turn, position, result in seen.blocks["tool_result"]:
        if not (result.get("content") and type(result["content"]) is str):
            for problem in _result_problems(result, f"messages.{turn}.content.{position}.tool_result"):
                yield seen.where(turn, position), problem


def _result_problems(result: Json, place: str) -> Iterator[str]:
    parts = as_blocks(result.get("content"))
    if result.get("is_error") and not parts:
        yield f"{place}: content cannot be empty if `is_error` is true"
    if result.get("is_error") and any(part["type"] != "text" for part in parts):
        yield f"{place}: all content must be type `text` if `is_error` is true"
    for index, part in enumerate(parts):
        if part["type"] == "text" and not part["text"]:
            yield "messages: text content blocks must be non-empty"
        if part["type"] == "image":
            yield from _image_problems(part, f"{place}.content.{index}")
        if part.get("cache_control") and index < len(parts) - 1:
            yield (
                f"{place}.content.{index}.cache_control: cache_control may not be specified within "
                "`tool_result.content`. Instead, place it directly on `tool_result`"
            )


def mislabelled_image(seen: Merged) -> Iterator[Breach]:
    for turn, position, image in seen.blocks["image"]:
        for problem in _image_problems(image, f"messages.{turn}.content.{position}"):
            yield seen.where(turn, position), problem


def _image_problems(image: Json, place: str) -> Iterator[str]:
    declared = image["source"].get("media_type")
    if IMAGE_OPENINGS.get(image["source"].get("data", "")[:4], declared) != declared:
        yield f"{place}.image.source.base64.data: Image does not match the provided media type {declared}"


def unexpected_server_result(seen: Merged) -> Iterator[Breach]:
    called_at = {
        call["id"]: (turn, position) for turn, position, call in reversed(seen.blocks["server_tool_use"])
    }
    for kind in SERVER_RESULTS:
        for turn, position, result in seen.blocks.get(kind, ()):
            if called_at.get(result["tool_use_id"], (turn, position)) >= (turn, position):
                yield (
                    seen.where(turn, position),
                    f"messages.{turn}.content.{position}: unexpected `tool_use_id` found in `{kind}` blocks: "
                    f"{result['tool_use_id']}. Each `{kind}` block must have a corresponding "
                    "`server_tool_use` block before it.",
                )


def abandoned_server_call(seen: Merged) -> Iterator[Breach]:
    if not seen.blocks["server_tool_use"]:
        return
    last_spoke = max((turn for turn, _, _ in seen.blocks["text"] if seen.roles[turn] == "user"), default=-1)
    for (turn, position, _), problem in _open_server_calls(seen):
        if turn < last_spoke:
            yield seen.where(turn, position), problem


def server_tool_dropped(seen: Merged) -> Iterator[Breach]:
    if not seen.blocks["server_tool_use"]:
        return
    missing = {"web_search", "web_fetch"} - {tool.get("name") for tool in seen.request.get("tools", ())}
    for (turn, position, call), problem in _open_server_calls(seen):
        if call["name"] in missing:
            yield seen.where(turn, position), f"{problem}, but no `{call['name']}` tool was provided"


def _open_server_calls(seen: Merged) -> Iterator[tuple[Placed, str]]:
    finished = {
        result["tool_use_id"] for kind in SERVER_RESULTS for _, _, result in seen.blocks.get(kind, ())
    }
    for turn, position, call in seen.blocks["server_tool_use"]:
        if call["id"] not in finished:
            lacks = f"was found without a corresponding `{call['name']}_tool_result` block"
            yield (turn, position, call), f"`{call['name']}` tool use with id `{call['id']}` {lacks}"


def unsigned_thinking(seen: Merged) -> Iterator[Breach]:
    for turn, position, block in seen.blocks["thinking"]:
        if not block["signature"]:
            problem = (
                ": Invalid `signature` in `thinking` block"
                if block["thinking"]
                else ".thinking: each thinking block must contain thinking"
            )
            yield seen.where(turn, position), f"messages.{turn}.content.{position}{problem}"


def thinking_out_of_order(seen: Merged) -> Iterator[Breach]:
    for turn in dict.fromkeys(
        turn for turn, _, _ in seen.blocks["thinking"] if seen.roles[turn] == "assistant"
    ):
        blocks = seen.turns[turn]
        if (
            thinking_kind(seen) == "enabled"
            and turn >= len(seen.turns) - 2
            and blocks[0]["type"] not in THINKING
        ):
            yield (
                seen.where(turn, 0),
                f"messages.{turn}.content.0: If an assistant message contains any thinking blocks, the first "
                f"block must be `thinking` or `redacted_thinking`. Found `{blocks[0]['type']}`.",
            )
        elif blocks[-1]["type"] == "thinking":
            problem = "The final block in an assistant message cannot be `thinking`."
            yield seen.where(turn, len(blocks) - 1), f"messages.{turn}: {problem}"


def bad_prefill(seen: Merged) -> Iterator[Breach]:
    if not seen.turns or seen.roles[-1] != "assistant" or not seen.turns[-1]:
        return
    turn, blocks = len(seen.turns) - 1, seen.turns[-1]
    if blocks[-1]["type"] != "text":
        return  # A paused turn is sent back like this, on any model.
    resumes = any(block["type"] == "server_tool_use" for block in blocks) or seen.request.get("resumption")
    if seen.model and not seen.model.prefill and not resumes:
        problem = "This model does not support assistant message prefill."
        yield seen.where(turn), f"{problem} The conversation must end with a user message."
    elif blocks[-1]["text"][-1:].isspace():
        problem = "final assistant content cannot end with trailing whitespace"
        yield seen.where(turn, len(blocks) - 1), f"messages: {problem}"


# Among faults that name the same turn, or none, the earlier rule's is the one that the API gives.
RULES: list[Callable[[Merged], Iterator[Breach]]] = [
    *PARAMETER_RULES,
    no_messages,
    misplaced_system_turn,
    empty_text,
    empty_user_turn,
    block_in_wrong_role,
    duplicate_call,
    duplicate_result,
    unexpected_result,
    unanswered_call,
    bad_result_content,
    mislabelled_image,
    unexpected_server_result,
    abandoned_server_call,
    server_tool_dropped,
    unsigned_thinking,
    thinking_out_of_order,
    bad_prefill,
]
