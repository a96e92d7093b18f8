"""The API's rules about the history. Its messages count merged turns; `where` counts messages as sent."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from loopkit.simulator.blocks import THINKING, blocks_of
from loopkit.simulator.validation.fields import SERVER_RESULTS
from loopkit.simulator.validation.image_rules import bad_image
from loopkit.simulator.validation.merged_request import LocatedBlock, MergedRequest, Violation
from loopkit.simulator.validation.parameter_rules import CURRENT_VERSION, PARAMETER_RULES
from loopkit.simulator.validation.signatures import drops_misbound, misbound
from loopkit.simulator.wire import Json

DIRECTIVE = "the directive-only form (content: [] with output_config) is accepted at any position"
BAD_SIGNATURE = "Invalid `signature` in `thinking` block"
TEXT_MUST = "messages: text content blocks must"
ONLY_IN = {
    "tool_use": ("assistant", ": `tool_use` blocks can only be in `assistant` messages"),
    "tool_result": ("user", ": `tool_result` blocks can only be in `user` messages"),
    "thinking": ("assistant", ".content: thinking blocks may only be in `assistant` messages"),
    "image": ("user", ".content: 'image' blocks are not permitted within assistant turns."),
}


def no_messages(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.turns:
        yield "messages", "messages: at least one message is required"


def empty_user_turn(merged: MergedRequest) -> Iterator[Violation]:
    for turn, blocks in enumerate(merged.turns):
        if not blocks and merged.roles[turn] == "user":
            yield merged.where(turn), f"messages.{turn}: user messages must have non-empty content"


def empty_text(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, block in merged.blocks["text"]:
        if not block["text"] and not block.get("cache_control"):  # A marked one has its own error.
            yield merged.where(turn, position), f"{TEXT_MUST} be non-empty"
        elif position == 0 and block["text"].isspace() and all(map(_is_blank, merged.turns[turn])):
            yield merged.where(turn, position), f"{TEXT_MUST} contain non-whitespace text"


def _is_blank(block: Json) -> bool:
    return block["type"] == "text" and not block["text"].strip()


def misplaced_system_turn(merged: MergedRequest) -> Iterator[Violation]:
    for turn, role in enumerate(merged.roles):
        if role != "system":
            continue
        where = merged.where(turn)
        if turn == 0:
            advice = "use the top-level 'system' parameter for the initial system prompt"
            yield where, f"messages.0: {advice}; {DIRECTIVE}"
        elif merged.model and not merged.model.system_role:
            yield where, "role 'system' is not supported on this model"
        elif merged.roles[turn + 1 : turn + 2] == ["user"]:
            order = "role 'system' must precede an 'assistant' message or end the array"
            yield where, f"messages.{turn}: {order}; {DIRECTIVE}"


def block_in_wrong_role(merged: MergedRequest) -> Iterator[Violation]:
    roles = merged.roles
    for kind, (role, problem) in ONLY_IN.items():
        for turn, position, _ in merged.blocks[kind]:
            if roles[turn] != role:
                yield merged.where(turn, position), f"messages.{turn}{problem}"
    if merged.version >= CURRENT_VERSION:
        for turn, position, _ in merged.blocks["document"]:
            if roles[turn] == "assistant":
                problem = "'document' blocks are not permitted within assistant turns."
                yield merged.where(turn, position), f"messages.{turn}.content: {problem}"
        for turn, position, block in merged.blocks["text"]:
            if block.get("citations") and roles[turn] == "user":
                problem = "`citations` are not permitted within user turns."
                yield merged.where(turn, position), f"messages.{turn}.content: {problem}"


def duplicate_call(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, _ in _repeats(merged.blocks["tool_use"], "id"):
        yield merged.at_block(turn, position, ": `tool_use` ids must be unique")


def duplicate_result(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, result in _repeats(merged.blocks["tool_result"], "tool_use_id"):
        found = f"Found multiple `tool_result` blocks with id: {result['tool_use_id']}"
        yield merged.at_block(turn, position, f": each tool_use must have a single result. {found}")


def _repeats(blocks: list[LocatedBlock], key: str) -> Iterator[LocatedBlock]:
    """The blocks whose id already stands in the same turn."""
    last_turn: dict[str, int] = {}
    for turn, position, block in blocks:
        if last_turn.get(block[key]) == turn:
            yield turn, position, block
        last_turn[block[key]] = turn


def unexpected_result(merged: MergedRequest) -> Iterator[Violation]:
    due = {(turn + 1, call["id"]) for turn, _, call in merged.blocks["tool_use"]}
    running = set()  # A result may keep its call open for more results.
    for turn, position, result in merged.blocks["tool_result"]:
        call_id = result["tool_use_id"]
        if (turn, call_id) not in due and call_id not in running and merged.roles[turn] == "user":
            if turn == 0 and merged.request.get("thread") not in (None, {"type": "create"}):
                continue  # It continues a thread, so the server holds the call.
            yield merged.at_block(turn, position, _lacks(result, "`tool_use` block in the previous message"))
        if "status" in result and result["status"] == "running":
            running.add(call_id)


def _lacks(result: Json, call: str) -> str:
    found = f"unexpected `tool_use_id` found in `{result['type']}` blocks: {result['tool_use_id']}"
    return f": {found}. Each `{result['type']}` block must have a corresponding {call}."


def unanswered_call(merged: MergedRequest) -> Iterator[Violation]:
    answered, opening_run = set(), (-1, -1)
    for turn, position, result in merged.blocks["tool_result"]:
        # A result that comes after any other kind of block does not count.
        if position == 0 or opening_run == (turn, position):
            answered.add((turn - 1, result["tool_use_id"]))
            opening_run = (turn, position + 1)
    unanswered: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for turn, position, call in merged.blocks["tool_use"]:
        if (turn, call["id"]) not in answered and merged.roles[turn] == "assistant":
            unanswered[turn].setdefault(call["id"], position)
    for turn, positions in unanswered.items():
        yield (
            merged.where(turn, min(positions.values())),
            f"messages.{min(turn + 1, len(merged.turns) - 1)}: `tool_use` ids were found without "
            f"`tool_result` blocks immediately after: {', '.join(positions)}. Each `tool_use` block must "
            "have a corresponding `tool_result` block in the next message.",
        )


def bad_result_content(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, result in merged.blocks["tool_result"]:
        if not (result.get("content") and type(result["content"]) is str):
            for problem in _result_problems(result, f"messages.{turn}.content.{position}.tool_result"):
                yield merged.where(turn, position), problem


def _result_problems(result: Json, place: str) -> Iterator[str]:
    parts = blocks_of(result)
    if result.get("is_error") and all(part.get("text") == "" for part in parts):
        yield f"{place}: content cannot be empty if `is_error` is true"
    if result.get("is_error") and any(part["type"] != "text" for part in parts):
        yield f"{place}: all content must be type `text` if `is_error` is true"
    for index, part in enumerate(parts):
        if part.get("text") == "" and len(parts) > 1:
            yield f"{TEXT_MUST} be non-empty"
        if part.get("cache_control") and index < len(parts) - 1:
            yield (
                f"{place}.content.{index}.cache_control: cache_control may not be specified within "
                "`tool_result.content`. Instead, place it directly on `tool_result`"
            )


def unknown_tool_reference(merged: MergedRequest) -> Iterator[Violation]:
    names = [tool.get("name") for tool in merged.request.get("tools", ())]
    if None in names or merged.blocks["tool_addition"]:
        return  # A toolset or an addition brings tools that are not listed here.
    for turn, position, result in merged.blocks["tool_result"] + merged.blocks["tool_search_tool_result"]:
        content = result.get("content")
        parts = content.get("tool_references") if isinstance(content, dict) else content
        for part in parts if isinstance(parts, list) else ():
            if isinstance(part, dict) and "tool_name" in part and part["tool_name"] not in names:
                problem = f"Tool reference '{part['tool_name']}' not found in available tools"
                yield merged.where(turn, position), problem


def container_missing(merged: MergedRequest) -> Iterator[Violation]:
    container = merged.request.get("container")
    last_reply = merged.turns[-2] if len(merged.turns) > 1 and merged.roles[-1] == "user" else ()
    callers = [block.get("caller", {}).get("type") for block in last_reply if block["type"] == "tool_use"]
    is_named = container.get("id") if isinstance(container, dict) else container
    if not is_named and any(str(caller).startswith("code_execution") for caller in callers):
        pending = "pending tool uses generated by code execution with tools"
        yield "container", f"container_id is required when there are {pending}."


def unexpected_server_result(merged: MergedRequest) -> Iterator[Violation]:
    calls = reversed(merged.blocks["server_tool_use"])
    called_at = {call["id"]: (turn, position) for turn, position, call in calls}
    for turn, position, result in _server_results(merged):
        if called_at.get(result["tool_use_id"], (turn, position)) >= (turn, position):
            yield merged.at_block(turn, position, _lacks(result, "`server_tool_use` block before it"))


def _server_results(merged: MergedRequest) -> list[LocatedBlock]:
    return [located for kind in SERVER_RESULTS for located in merged.blocks.get(kind, ())]


def abandoned_server_call(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.blocks["server_tool_use"]:
        return
    user_texts = [turn for turn, _, _ in merged.blocks["text"] if merged.roles[turn] == "user"]
    for (turn, position, _), problem in _open_server_calls(merged):
        if user_texts and turn < user_texts[-1]:
            yield merged.where(turn, position), problem


def server_tool_dropped(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.blocks["server_tool_use"]:
        return
    missing = {"web_search", "web_fetch"} - {tool.get("name") for tool in merged.request.get("tools", ())}
    for (turn, position, call), problem in _open_server_calls(merged):
        if call["name"] in missing:
            yield merged.where(turn, position), f"{problem}, but no `{call['name']}` tool was provided"


def _open_server_calls(merged: MergedRequest) -> Iterator[tuple[LocatedBlock, str]]:
    finished = {result["tool_use_id"] for _, _, result in _server_results(merged)}
    for turn, position, call in merged.blocks["server_tool_use"]:
        if call["id"] not in finished:
            lacks = f"was found without a corresponding `{call['name']}_tool_result` block"
            yield (turn, position, call), f"`{call['name']}` tool use with id `{call['id']}` {lacks}"


def unsigned_thinking(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, block in merged.blocks["thinking"]:
        if not block["signature"]:
            no_text = ".thinking: each thinking block must contain thinking"
            yield merged.at_block(turn, position, f": {BAD_SIGNATURE}" if block["thinking"] else no_text)


def misbound_thinking(merged: MergedRequest) -> Iterator[Violation]:
    problem = f"{BAD_SIGNATURE}. The block is bound to a different conversation."
    advice = 'Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".'
    for turn, position in () if drops_misbound(merged.request) else misbound(merged):
        yield merged.at_block(turn, position, f": {problem} {advice}")


def thinking_out_of_order(merged: MergedRequest) -> Iterator[Violation]:
    turns = {turn for turn, _, _ in merged.blocks["thinking"] if merged.roles[turn] == "assistant"}
    for turn in sorted(turns):
        blocks, is_last_reply = merged.turns[turn], turn >= len(merged.turns) - 2
        if merged.thinking_kind == "enabled" and is_last_reply and blocks[0]["type"] not in THINKING:
            condition = "If an assistant message contains any thinking blocks"
            rule = "the first block must be `thinking` or `redacted_thinking`"
            yield merged.at_block(turn, 0, f": {condition}, {rule}. Found `{blocks[0]['type']}`.")
        elif blocks[-1]["type"] == "thinking":
            problem = "The final block in an assistant message cannot be `thinking`."
            yield merged.where(turn, len(blocks) - 1), f"messages.{turn}: {problem}"


def bad_prefill(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.turns or merged.roles[-1] != "assistant" or not merged.turns[-1]:
        return
    turn, blocks = len(merged.turns) - 1, merged.turns[-1]
    if not merged.thinks and merged.thinking_kind != "between_tools" and blocks[0]["type"] in THINKING:
        problem = "an `assistant` message in the final position cannot contain `thinking`."
        yield merged.at_block(turn, 0, f": When thinking is disabled, {problem}")
    if blocks[-1]["type"] != "text":
        return  # A paused turn is sent back like this, on any model.
    resumes = any(block["type"] == "server_tool_use" for block in blocks) or merged.request.get("resumption")
    if merged.model and not merged.model.prefill and not resumes:
        problem = "This model does not support assistant message prefill."
        yield merged.where(turn), f"{problem} The conversation must end with a user message."
    elif merged.output_format and not resumes:
        problem = "When using output format, pre-filling the `assistant` response is not supported."
        yield merged.where(turn), problem
    elif blocks[-1]["text"][-1:].isspace():
        problem = "final assistant content cannot end with trailing whitespace"
        yield merged.where(turn, len(blocks) - 1), f"messages: {problem}"


# Among faults that name the same turn, or none, the earlier rule's is the one that the API gives.
RULES: list[Callable[[MergedRequest], Iterator[Violation]]] = [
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
    bad_image,
    unknown_tool_reference,
    container_missing,
    unexpected_server_result,
    abandoned_server_call,
    server_tool_dropped,
    unsigned_thinking,
    misbound_thinking,
    thinking_out_of_order,
    bad_prefill,
]
