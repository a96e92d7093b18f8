from support.lesson_cases import Claim, Wrong

from lessons.second_loop import up_to

PREDICTIONS = {"first": "Hits the cap after call 6", "second": "About 90 tokens larger"}

FORCE = {'{"type": "auto"}': '{"type": "tool", "name": "record_contact"}'}

CLAIMS = [
    Claim(
        "forcing leaves only the call, and none only text",
        "modes",
        r"any \['get_weather'\] tool \['get_order'\] none \['text'\]",
    ),
    Claim("auto allows text before the call", "modes", r"auto \['text', 'get_weather'\]", live=False),
    Claim(
        "any picks the form that fits",
        "extraction",
        "record_contact.*ada@example.com.*record_complaint.*A-104",
    ),
    Claim(
        "the newer large models and budgeted thinking refuse forcing",
        "refusers",
        "4-5 200.*haiku-5-5 200.*sonnet-5-5 400.*opus-5-5 400.*5-1 400.*5-2 400.*thinking 400 Thinking",
        live=False,
    ),
    Claim(
        "none costs what auto does",
        "investigate",
        r"auto text, tool_use tool_use (\d+).*none text end_turn \1",
    ),
    Claim(
        "a forced call on a greeting has nothing to put in its argument",
        "investigate",
        r"get_weather\(\{'city': '<UNKNOWN>'",
        moves={"Mode": "any", "The message is": "a greeting"},
    ),
    Claim("auto yields no record", "modify", "No record", live=False),
    Claim("forcing fills every required field", "modify", "(?=.*Grace Hopper)(?=.*'email')", edits=FORCE),
    Claim("an optional one is left out", "modify", "^(?!.*'email').*Grace Hopper", edits={'"email", ': ""}),
]

ALSO_RIGHT = up_to(10)

OTHERWISE = "is_opening else {}"

WRONG = [
    Wrong("forced throughout", {" and is_opening": ""}, "never allowed to answer"),
    Wrong(
        "switches to none",
        {OTHERWISE: 'is_opening else {"tool_choice": {"type": "none"}} if first_choice else {}'},
        "cannot make a second call",
    ),
    Wrong(
        "passes a bare string", {"first_choice} if": 'first_choice["type"]} if'}, "an object with a `type`"
    ),
    Wrong("forgets the history", {"len(history) + 1": "1"}, "should carry `first_choice`"),
    Wrong(
        "drops the tools to get an answer",
        {"tools=tools": "tools=[] if first_choice and rounds else tools"},
        "needs the tools",
    ),
]
