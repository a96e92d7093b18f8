"""The web search server tool. Nothing is searched: every result says that it is simulated."""

from urllib.parse import quote_plus

from loopkit.simulator.decide.built_in import unavailable
from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.wire import Json

SEARCHES_BEFORE_A_PAUSE = 10


def call(query: str) -> Json:
    return {"type": "server_tool_use", "name": "web_search", "input": {"query": query}}


def result(query: str) -> Json:
    page = {
        "type": "web_search_result",
        "title": f"Simulated result for {query}",
        "url": f"https://example.com/search?q={quote_plus(query, errors='replace')}",
        "encrypted_content": "simulated",
        "page_age": None,
    }
    return {"type": "web_search_tool_result", "content": [page]}


def finish_open_searches(turn: Turn) -> list[Json]:
    """A resumed reply opens with the results that the paused one was waiting for, from any server tool."""
    return [
        (result(str(call.input.get("query"))) if call.name == "web_search" else unavailable(call.name))
        | {"tool_use_id": call_id}
        for call_id, call in turn.open_calls.items()
    ]


def run(queries: list[str], request: Json, finished: int, limit: int) -> list[Json]:
    """Each search with its result, until `limit` have finished in this reply; the next is left open."""
    blocks = []
    for done, query in enumerate(queries, start=finished):
        blocks.append(call(query))
        if done >= limit:
            break
        blocks.append(result(query) if done < _max_uses(request) else _one_too_many())
    return blocks


def _max_uses(request: Json) -> float:
    limits = [tool.get("max_uses") for tool in request["tools"] if tool.get("name") == "web_search"]
    return next((limit for limit in limits if isinstance(limit, int)), float("inf"))


def _one_too_many() -> Json:
    error = {"type": "web_search_tool_result_error", "error_code": "max_uses_exceeded"}
    return {"type": "web_search_tool_result", "content": error}
