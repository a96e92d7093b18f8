import json

from support.lesson_cases import Claim, Wrong

from loopkit.lessons.toolbox import WEATHER_TOOL

PREDICTIONS = {"first": "600 tokens", "second": "A 400 that asks for a schema"}

EMPTY_SCHEMA = '"input_schema": {"type": "object", "properties": {}}'
REPAIRS = {
    "notes.search": "notes_search",
    '"parameters"': '"input_schema"',
    '"search", "description": "Search the web': '"search_web", "description": "Search the web',
}


def typing(**changes):
    return {"Definition": json.dumps(WEATHER_TOOL | changes)}


CLAIMS = [
    Claim("a call runs nothing", "asks", r"get_weather \{'city': 'Oslo.*Runs so far: \[\]"),
    Claim("your own line does", "you-run-it", r"Runs so far: \['Oslo"),
    Claim("only the full description is chosen", "two-descriptions", r"end_turn.*tool_use", live=False),
    Claim(
        "the tool adds 496 tokens and about 90 of its own", "first", r"No tools: 9 One tool: 59\d", live=False
    ),
    Claim(
        "an empty schema is enough",
        "second",
        r": A 200, and a call with empty input The verdict follows this run",
        edits={'"name": "get_time",': f'"name": "get_time", {EMPTY_SCHEMA},'},
    ),
    Claim(
        "later tools cost far less than the first, and none runs",
        "investigate",
        r"function: 0\..*1 tool 5\d\d tokens 10 tools 1,[0-4]\d\d tokens",
        moves={"Tools": 10},
    ),
    Claim("the tick box runs it", "investigate", r"function: 1\.", moves={"My code runs the call": True}),
    Claim(
        "a renamed tool does not run", "investigate", r"declines.*function: 0", moves=typing(name="weather")
    ),
    Claim("a space in the name is rejected", "investigate", r"✗.*should match", moves=typing(name="a b")),
    Claim("broken JSON gets a note", "investigate", "not JSON", moves={"Definition": '{"name": '}),
    Claim("each list has its own fault", "modify", r"match pattern.*input_schema: Field required.*unique"),
    Claim("all three can be repaired", "modify", r"^accepted accepted accepted$", edits=REPAIRS),
]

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
