"""The tools that the API defines. Web search searches nothing and says so; the others only stay valid."""

from urllib.parse import quote_plus

from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.validation.fields import SERVER_RESULTS
from loopkit.simulator.wire import Json

PAUSE_AFTER = 10  # Searches in one reply.
# The caller may really run these, so each only looks.
HARMLESS_INPUTS: dict[str, Json] = {
    "bash": {"command": "pwd"},
    "text_editor": {"command": "view", "path": "."},
    "memory": {"command": "view", "path": "/memories"},
    "computer": {"action": "screenshot"},
}


def search_call(query: str) -> Json:
    return {"type": "server_tool_use", "name": "web_search", "input": {"query": query}}


def search_result(query: str) -> Json:
    url = f"https://example.com/search?q={quote_plus(query, errors='replace')}"
    page: Json = {"type": "web_search_result", "title": f"Simulated result for {query}", "url": url}
    page |= {"encrypted_content": "simulated", "page_age": None}
    return {"type": "web_search_tool_result", "content": [page]}


def finish_open_calls(turn: Turn) -> list[Json]:
    """A resumed reply opens with the results that the paused one was waiting for."""
    return [
        (search_result(str(call.input.get("query"))) if call.name == "web_search" else _error(call.name))
        | {"tool_use_id": call_id}
        for call_id, call in turn.open_calls.items()
    ]


def call_blocks(calls: list[Call], request: Json, finished: int = 0, limit: int = PAUSE_AFTER) -> list[Json]:
    """Each search with its result, then the other calls. After `limit` searches, the next is left open."""
    blocks = []
    for done, query in enumerate((str(c.input.get("query")) for c in calls if c.on_server), start=finished):
        blocks.append(search_call(query))
        if done >= limit:
            return blocks
        most = next(tool.get("max_uses") for tool in request["tools"] if tool.get("name") == "web_search")
        is_over = isinstance(most, int) and done >= most
        blocks.append(_error("web_search", "max_uses_exceeded") if is_over else search_result(query))
    return blocks + [{"type": "tool_use", "name": c.name, "input": c.input} for c in calls if not c.on_server]


def forced_built_in(request: Json, name: str | None) -> list[Json]:
    """A call to a tool that the caller runs, if there is one; else a server's call and its failure."""
    tools = [tool for tool in request.get("tools") or () if tool.get("name") and name in (None, tool["name"])]
    for tool in tools:
        if arguments := HARMLESS_INPUTS.get(str(tool.get("type")).rpartition("_")[0]):
            return [{"type": "tool_use", "name": tool["name"], "input": dict(arguments)}]
    name = tools[0]["name"] if tools else None
    return [{"type": "server_tool_use", "name": name, "input": {}}, _error(name)] if name else []


def _error(name: str, code: str = "unavailable") -> Json:
    kinds = (kind for kind in SERVER_RESULTS if name.startswith(kind.removesuffix("_tool_result")))
    kind = next(kinds, "code_execution_tool_result")
    return {"type": kind, "content": {"type": f"{kind}_error", "error_code": code}}
