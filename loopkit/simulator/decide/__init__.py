"""What the simulated model says: the calls that the question still needs, or else words."""

import json

from loopkit.simulator.decide import server_tools
from loopkit.simulator.decide.extract import extract, forced_call
from loopkit.simulator.decide.plan import plan
from loopkit.simulator.decide.talk import answer, answer_without_tools
from loopkit.simulator.decide.tools import read_tools
from loopkit.simulator.decide.turn import Call, read_turn
from loopkit.simulator.wire import Json

PAUSE_AFTER = 10  # Searches in one reply.


def decide(request: Json, search_limit: int = PAUSE_AFTER) -> list[Json]:
    """The blocks of a reply, before tool_choice and the limits shape it."""
    turn, tools = read_turn(request), read_tools(json.dumps(request.get("tools") or ()))
    blocks = server_tools.finish_open_calls(turn)
    schema = ((request.get("output_config") or {}).get("format") or {}).get("schema")
    if not (text := "" if turn.calls else answer_without_tools(turn.question)):
        progress, refusals = plan(turn, tools)
        if progress.due and not blocks and not schema:  # The SDK parses every text block as JSON.
            names = " and ".join(dict.fromkeys(call.name for call in progress.due))
            blocks.append({"type": "text", "text": f"{'Next, I' if turn.calls else 'I'} will use {names}."})
        blocks += _call_blocks(progress.due, request, len(turn.open_calls), search_limit)
        if blocks and blocks[-1]["type"] in ("tool_use", "server_tool_use"):
            return blocks
        if blocks:  # The server has run the searches, so the model reads them within the same reply.
            messages = [*request["messages"], {"role": "assistant", "content": blocks}]
            turn = read_turn(request | {"messages": messages})
            progress, refusals = plan(turn, tools)
            if more := [call for call in progress.due if not call.on_server]:
                return blocks + _call_blocks(more, request)
        text = answer(progress, refusals, tools)
    if schema:
        text = json.dumps(extract(turn, schema), ensure_ascii=False)
    return [*blocks, {"type": "text", "text": text.removeprefix(turn.prefill)}]


def forced_calls(request: Json, name: str | None) -> list[Json]:
    """The blocks of a reply that has to call this tool, or any tool if there is no name."""
    turn, tools = read_turn(request), read_tools(json.dumps(request.get("tools") or ()))
    tools = tuple(tool for tool in tools if name in (None, tool.name))
    calls = _call_blocks(plan(turn, tools)[0].due or [forced_call(turn, tools)], request) if tools else []
    blocks = server_tools.finish_open_calls(turn) + (calls or server_tools.forced_built_in(request, name))
    return blocks or decide(request)


def _call_blocks(calls: list[Call], request: Json, done: int = 0, limit: int = PAUSE_AFTER) -> list[Json]:
    queries = [str(call.input.get("query")) for call in calls if call.on_server]
    blocks = server_tools.run_searches(queries, request, done, limit)
    own = [{"type": "tool_use", "name": c.name, "input": dict(c.input)} for c in calls if not c.on_server]
    return blocks if blocks and blocks[-1]["type"] == "server_tool_use" else blocks + own
