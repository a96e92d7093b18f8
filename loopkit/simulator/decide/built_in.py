"""The tools that the API defines, web search apart. None is simulated, but a reply must still be valid."""

from loopkit.simulator.validation.fields import SERVER_RESULTS
from loopkit.simulator.wire import Json

# The caller may really run these, so each only looks.
HARMLESS_INPUTS: dict[str, Json] = {
    "bash": {"command": "pwd"},
    "text_editor": {"command": "view", "path": "."},
    "memory": {"command": "view", "path": "/memories"},
    "computer": {"action": "screenshot"},
}


def forced_call(request: Json, name: str | None) -> list[Json]:
    """A call to a tool that the caller runs, if there is one; else a server's call and its failure."""
    tools = [tool for tool in request.get("tools") or () if tool.get("name") and name in (None, tool["name"])]
    for tool in tools:
        if arguments := HARMLESS_INPUTS.get(str(tool.get("type")).rpartition("_")[0]):
            return [{"type": "tool_use", "name": tool["name"], "input": dict(arguments)}]
    for tool in tools[:1]:
        return [{"type": "server_tool_use", "name": tool["name"], "input": {}}, unavailable(tool["name"])]
    return []


def unavailable(name: str) -> Json:
    """The result of a server's tool that could not run."""
    kinds = [kind for kind in SERVER_RESULTS if name.startswith(kind.removesuffix("_tool_result"))]
    kind = kinds[0] if kinds else "code_execution_tool_result"
    return {"type": kind, "content": {"type": f"{kind}_error", "error_code": "unavailable"}}
