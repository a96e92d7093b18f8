"""Short ways to write requests, for the tests of the rules and of the doctor."""

TIDES = {
    "name": "get_tide",
    "description": "The next high tide at a port.",
    "input_schema": {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]},
}
SEARCH = {"type": "web_search_20250305", "name": "web_search"}
BUDGET = {"type": "enabled", "budget_tokens": 1024}
PNG = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0KGgo="}}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def call(id="a", **fields):
    return {"type": "tool_use", "id": id, "name": "get_tide", "input": {"port": f"Port {id}"}, **fields}


def result(id="a", content="06:12", **fields):
    return {"type": "tool_result", "tool_use_id": id, "content": content, **fields}


def thinking(**fields):
    return {"type": "thinking", "thinking": "Tides, then.", "signature": "signed", **fields}


def search(id="srvtoolu_1"):
    return {"type": "server_tool_use", "id": id, "name": "web_search", "input": {"query": "tides"}}


def found(id="srvtoolu_1"):
    return {"type": "web_search_tool_result", "tool_use_id": id, "content": []}


def user(*blocks):
    return {"role": "user", "content": [text(b) if isinstance(b, str) else b for b in blocks]}


def assistant(*blocks):
    return {**user(*blocks), "role": "assistant"}


def response(stop_reason, *blocks):
    return {**assistant(*blocks), "stop_reason": stop_reason}


def one_round(id="a", content="06:12", **fields):
    return assistant(call(id)), user(result(id, content, **fields))


ASK = {"role": "user", "content": "When is high tide at Brest?"}


def request(*after_the_question, **fields):
    messages = [ASK, *after_the_question]
    return {"model": "claude-haiku-4-5", "max_tokens": 2000, "tools": [TIDES], "messages": messages, **fields}
