"""What the simulated model says: the calls that the question still needs, or else words."""

from loopkit.simulator.decide import built_in, web_search
from loopkit.simulator.decide.plan import forced_plan, plan
from loopkit.simulator.decide.talk import answer
from loopkit.simulator.decide.tools import read_tools
from loopkit.simulator.decide.turn import Call, read_turn
from loopkit.simulator.wire import Json


def decide(request: Json, search_limit: int = web_search.SEARCHES_BEFORE_A_PAUSE) -> list[Json]:
    """The blocks of a reply, before tool_choice and the limits shape it."""
    turn = read_turn(request)
    tools = read_tools(turn)
    calls = plan(turn, tools)
    blocks = web_search.finish_open_searches(turn)
    if calls and not blocks:
        names = " and ".join(dict.fromkeys(call.name for call in calls))
        blocks.append({"type": "text", "text": f"{'Next, I' if turn.calls else 'I'} will use {names}."})
    blocks += _call_blocks(calls, request, len(turn.open_calls), search_limit)
    if blocks and blocks[-1]["type"] in ("tool_use", "server_tool_use"):
        return blocks
    if blocks:  # The server has run the searches, so the model reads them within the same reply.
        turn = read_turn(
            request | {"messages": [*request["messages"], {"role": "assistant", "content": blocks}]}
        )
        if more := [call for call in plan(turn, tools) if not call.on_server]:
            return blocks + _call_blocks(more, request)
    return [*blocks, {"type": "text", "text": answer(turn, tools).removeprefix(turn.prefill)}]


def forced_calls(request: Json, name: str | None) -> list[Json]:
    """The blocks of a reply that has to call this tool, or any tool if there is no name."""
    turn = read_turn(request)
    calls = _call_blocks(forced_plan(turn, read_tools(turn), name), request)
    blocks = web_search.finish_open_searches(turn) + (calls or built_in.forced_call(request, name))
    return blocks or decide(request)


def _call_blocks(
    calls: list[Call], request: Json, finished: int = 0, limit: int = web_search.SEARCHES_BEFORE_A_PAUSE
) -> list[Json]:
    queries = [str(call.input["query"]) for call in calls if call.on_server]
    blocks = web_search.run(queries, request, finished, limit)
    if blocks and blocks[-1]["type"] == "server_tool_use":
        return blocks
    own = [call for call in calls if not call.on_server]
    return blocks + [{"type": "tool_use", "name": call.name, "input": dict(call.input)} for call in own]
