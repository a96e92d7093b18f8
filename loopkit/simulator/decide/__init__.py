"""What the simulated model says: the calls that the question still needs, or else words."""

import json

from loopkit.simulator.blocks import text_of
from loopkit.simulator.decide.extract import extract, forced_call
from loopkit.simulator.decide.plan import plan
from loopkit.simulator.decide.server_tools import PAUSE_AFTER, call_blocks, finish_open_calls, forced_built_in
from loopkit.simulator.decide.talk import answer, answer_without_tools
from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.wire import Json


def decide(request: Json, search_limit: int = PAUSE_AFTER) -> list[Json]:
    """The blocks of a reply, before tool_choice and the limits shape it."""
    turn, last = Turn(request), request["messages"][-1]
    blocks = finish_open_calls(turn)
    schema = ((request.get("output_config") or {}).get("format") or {}).get("schema")
    if not (text := "" if turn.calls else answer_without_tools(turn.question)):
        refusals = plan(turn)
        if turn.due and not blocks and not schema:  # The SDK parses every text block as JSON.
            names = " and ".join(dict.fromkeys(call.name for call in turn.due))
            blocks.append({"type": "text", "text": f"{'Next, I' if turn.calls else 'I'} will use {names}."})
        blocks += call_blocks(turn.due, request, len(turn.open_calls), search_limit)
        if blocks and blocks[-1]["type"].endswith("tool_result"):  # It reads the searches in the same reply.
            turn = Turn(request | {"messages": [*turn.messages, {"role": "assistant", "content": blocks}]})
            refusals = plan(turn)
            blocks += call_blocks([call for call in turn.due if not call.on_server], request)
        if blocks and blocks[-1]["type"].endswith("tool_use"):
            return blocks
        text = answer(turn, refusals)
    text = json.dumps(extract(turn, schema), ensure_ascii=False) if schema else text
    prefill = text_of(last["content"]) if last["role"] == "assistant" else ""
    return [*blocks, {"type": "text", "text": text.removeprefix(prefill)}]


def forced_calls(request: Json, name: str | None) -> list[Json]:
    """The blocks of a reply that has to call this tool, or any tool if there is no name."""
    turn = Turn(request)
    turn.tools = tools = tuple(tool for tool in turn.tools if name in (None, tool.name))
    plan(turn)
    calls = call_blocks(turn.due or [forced_call(turn, tools)], request) if tools else []
    blocks = finish_open_calls(turn) + (calls or forced_built_in(request, name))
    return blocks or decide(request)
