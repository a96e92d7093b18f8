import json

from claims import Claim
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
