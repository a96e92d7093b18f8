from claims import Claim

PREDICTIONS = {"first": "Just after `WEEK`", "second": "A 400 about the marker"}

CLAIMS = [
    Claim(
        "the marker is named, and left out of the text",
        "two-markers",
        r"'stop_sequence', '\[ESCALATE\]', '[^\[]*'\)",
    ),
    Claim("the first match in the text wins", "investigate", "is 'Double'"),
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
    Claim("an invalid reply can hold a sound call", "schema", "schema_enforcement_failed.*Oslo"),
]
