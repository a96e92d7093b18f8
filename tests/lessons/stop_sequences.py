from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "No prices, and no `END`", "second": "Raises pydantic's `ValidationError`"}

CLAIMS = [
    Claim(
        "the marker is named, and left out of the text",
        "two-markers",
        r"'stop_sequence', '\[ESCALATE\]', '[^\[]*'\)",
    ),
    Claim("a marker at the start leaves no content", "no-text", r"'stop_sequence', \[\]"),
    Claim("an invalid reply can hold a valid call", "schema", "schema_enforcement_failed.*Oslo"),
    Claim("the first match in the text counts", "investigate", "is 'Double'"),
    Claim("in either order", "investigate", "is 'Double'", moves={"Reverse the list": True}),
    Claim("case matters", "investigate", "is 'regards'", moves={"Another": "double"}),
    Claim(
        "a marker may hold a line break",
        "investigate",
        "Double 120 You never see END",
        moves={"Another": r"\nEND"},
    ),
    Claim("but not only that", "investigate", "✗ A 400.*whitespace", moves={"Another": r"\n"}),
    Claim("the table's own dashes end it", "modify", "^(?!.*Single).*Stopped on ---"),
    Claim(
        "a safe marker keeps it whole", "modify", r"120 \| Stopped on </rooms>", edits={'"---"': '"</rooms>"'}
    ),
]

ALSO_RIGHT = up_to(16)

INVALID = 'return Outcome("invalid"'

WRONG = [
    Wrong("tests the joined text", {"if new_text.strip() and": "if text.strip() and"}, "no text of its own"),
    Wrong(
        "searches the text",
        {"reply.stop_sequence": 'next((each for each in request["stop_sequences"] if each in text), None)'},
        "It is never in the text",
    ),
    Wrong(
        "reports the first", {"reply.stop_sequence": 'request["stop_sequences"][0]'}, "The second one matched"
    ),
    Wrong("runs the invalid call", {INVALID: f"run_calls(calls, handlers); {INVALID}"}, "failed the schema"),
    Wrong("strips the text", {'"stopped", text,': '"stopped", text.strip(),'}, "unchanged"),
    Wrong(
        "omits the paused text",
        {'"stopped", text,': '"stopped", split_reply(reply)[0],'},
        "starts with the paused text",
    ),
    Wrong("stores an empty reply", {"if new_text.strip() and not": "if not"}, "at the first word"),
    Wrong(
        "drops the paused parts",
        {"kept = [*messages, turn]": "kept = [*drop_unfinished(messages), turn]"},
        "keep the paused replies",
    ),
    Wrong("stores an open call", {" and not calls else": " else"}, "holds a call, so leave it out"),
]
