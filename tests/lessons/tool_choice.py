from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "Reaches the cap with no answer", "second": "A record with a string in `email`"}

CLAIMS = [
    Claim(
        "forcing leaves only the call, and none only text",
        "modes",
        r"any \['get_weather'\] tool \['get_order'\] none \['text'\]",
    ),
    Claim("auto allows text before the call", "modes", r"auto \['text', 'get_weather'\]", live=False),
    Claim(
        "any picks the record that fits",
        "extraction",
        "record_contact.*ada@example.com.*record_complaint.*A-104",
    ),
    Claim(
        "the larger current models and a thinking budget reject forcing",
        "refusers",
        "haiku-5-5 200.*sonnet-5-6 400.*opus-5-6 400.*thinking 400 Thinking",
        live=False,
    ),
    Claim("an output format gives JSON as text", "output-format", r"'end_turn', \['\{.*ada@example.com"),
    Claim(
        "parse gives an object", "parse", r"DemoContact\(full_name='Ada Lovelace', email='ada@example.com'"
    ),
    Claim(
        "none costs what auto does, and forcing costs more",
        "investigate",
        r"auto text, tool_use tool_use (\d+) any tool_use tool_use (?!\1).*none text end_turn \1",
    ),
    Claim(
        "a forced call on a greeting has nothing to put in its argument",
        "investigate",
        r"get_weather\(\{'city': '<UNKNOWN>'",
        moves={"Mode": "any", "The message is": "a greeting"},
    ),
    Claim("a required string is always filled", "modify", "Grace Hopper', email='"),
    Claim(
        "a field that may be null is not",
        "modify",
        "ada@example.com.*Grace Hopper', email=None",
        edits={"email: str": "email: str | None"},
    ),
    Claim("an empty dict sends no choice", "optional-key", r"'any'\}\} \['tool_use'\] \{\} \["),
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
