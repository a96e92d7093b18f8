from solutions import Wrong

ALSO_RIGHT = """
def tool_spec(name, description, required, optional=None):
    schema = dict(type="object", properties={}, additionalProperties=False)
    for group in (optional or {}, required):
        for argument, pair in group.items():
            schema["properties"][argument] = dict(description=pair[1], type=pair[0])
    if required:
        schema["required"] = sorted(required)
    return dict(input_schema=schema, description=description, name=name)
"""

RETURNED = '{"name": name, "description": description, "input_schema": schema}'
ENVELOPE = (
    '{"type": "function", "function": {"name": name, "description": description, "parameters": schema}}'
)

WRONG = [
    Wrong("another vendor's envelope", {RETURNED: ENVELOPE}, "`input_schema` at the top level"),
    Wrong(
        "a required flag in each property",
        {'"description": text': '"description": text, "required": key in required'},
        "a list beside `properties`",
    ),
    Wrong("everything required", {"list(required)": "list(arguments)"}, "without the optional argument"),
    Wrong("nothing required", {"list(required)": "[]"}, "without the required"),
    Wrong("no types", {'"type": kind, ': ""}, "another type got through"),
    Wrong("no help text", {', "description": text': ""}, "with its help text"),
    Wrong("the schema has no type", {'"type": "object", ': ""}, "The API rejected your definition"),
    Wrong("hard-codes the name", {'"name": name': '"name": "get_weather"'}, "Use the name and description"),
]
