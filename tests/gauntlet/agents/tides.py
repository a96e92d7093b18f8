"""What the three SDK agents share."""

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [
    {"name": "get_tide", "description": "The next high tide at a port.", "input_schema": SCHEMA},
    {"name": "web_search", "type": "web_search_20250305"},
]
SETTINGS = {"model": "claude-sonnet-5-6", "max_tokens": 1000, "tools": TOOLS}
QUESTION = {"role": "user", "content": "When is high tide at Brest?"}


def result_for(call):
    is_known = call.name == "get_tide"
    content = f"06:12 at {call.input['port']}" if is_known else f"There is no tool {call.name}."
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": not is_known}
