from typing import Any

Arguments = dict[str, tuple[str, str]]


def tool_spec(
    name: str, description: str, required: Arguments, optional: Arguments | None = None
) -> dict[str, Any]:
    arguments = required | (optional or {})
    properties = {key: {"type": kind, "description": text} for key, (kind, text) in arguments.items()}
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "description": description, "input_schema": schema}
