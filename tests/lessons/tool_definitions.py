import json

from support.lesson_cases import Claim, Wrong

from loopkit.lessons.toolbox import WEATHER_TOOL

PREDICTIONS = {"first": "600 tokens", "second": "The call, with an amount of 250"}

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
        "the tool adds 496 tokens and about 100 of its own",
        "first",
        r"No tools: 8 One tool: 6[01]\d",
        live=False,
    ),
    Claim(
        "later tools cost far less than the first, and none runs",
        "investigate",
        r"function: 0\..*1 tool 5\d\d tokens 10 tools 1,[0-4]\d\d tokens",
        moves={"Tools": 10},
    ),
    Claim("the tick box runs it", "investigate", r"function: 1\.", moves={"My code runs the call": True}),
    Claim(
        "a renamed tool is called, but no function runs",
        "investigate",
        r"calls tool_7.*no function.*function: 0",
        moves=typing(name="tool_7"),
    ),
    Claim(
        "a tool with another description is not called",
        "investigate",
        r"calls no tool.*function: 0",
        moves=typing(description="Order a pizza."),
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
        schema["required"] = required.keys()
    return dict(input_schema=schema, description=description, name=name)
"""

RETURNED = '{"name": name, "description": description, "input_schema": schema}'
ENVELOPE = (
    '{"type": "function", "function": {"name": name, "description": description, "parameters": schema}}'
)

WRONG = [
    Wrong("another vendor's envelope", {RETURNED: ENVELOPE}, "under `input_schema`, at the top level"),
    Wrong(
        "a required flag in each property",
        {'"description": text': '"description": text, "required": key in required'},
        "a list beside `properties`",
    ),
    Wrong("everything required", {"list(required)": "list(arguments)"}, "requires an optional argument"),
    Wrong("nothing required", {"list(required)": "[]"}, "as required"),
    Wrong("no types", {'"type": kind, ': ""}, "allows another type"),
    Wrong("no help text", {', "description": text': ""}, "needs its help text"),
    Wrong("the schema has no type", {'"type": "object", ': ""}, "The API rejected your definition"),
    Wrong("swaps each pair", {"(kind, text)": "(text, kind)"}, "swapped the two parts"),
    Wrong("passes the dict on", {"list(required)": "required"}, "a list of names, not a dict"),
    Wrong("passes the pairs on", {'"properties": properties': '"properties": arguments'}, "should map each"),
    Wrong("ignores optional", {" | (optional or {})": ""}, "should hold every argument"),
    Wrong("hard-codes the name", {'"name": name': '"name": "get_weather"'}, "Use the name and description"),
]
