from claims import Claim

PREDICTIONS = {"first": "Two of them", "second": "Raises a `TypeError`"}

CLAIMS = [
    Claim("one reply holds text and a call", "raw", r"'type': 'text'.*'type': 'tool_use'", live=False),
    Claim("each failure has its own cause", "first", r"One moment.*AttributeError.*IndexError"),
    Claim("a call's input is a dict", "filter", r"'get_weather', \{'city': 'Oslo"),
    Claim("the API takes the SDK's blocks back", "history", r"TextBlock.*4"),
    Claim(
        "converted blocks can be saved",
        "second",
        r": Writes each block as an object The verdict follows this run",
        edits={"dumps(history)": "dumps(history, default=lambda block: block.to_dict())"},
    ),
    Claim("thinking breaks the first reader", "investigate", r"✗ raises AttributeError.*✓ right.*✓ right"),
    Claim("lone text suits all three", "investigate", r"(✓ right.*){3}", moves={"thinking": False}),
    Claim(
        "two readers lose a second text quietly",
        "investigate",
        r"(! loses text.*){2}✓ right",
        moves={"second text": True},
    ),
    Claim(
        "only the join survives an empty reply",
        "investigate",
        r"IndexError.*StopIteration.*✓ right ''",
        moves={"text": False, "second text": False},
    ),
    Claim("blocks stored as strings are rejected", "modify", r"at fault.*✗ 400"),
    Claim(
        "to_dict() survives the file",
        "modify",
        r"tool_use.*tool_result.*Reply 1 200",
        edits={"str(block)": "block.to_dict()"},
    ),
]
