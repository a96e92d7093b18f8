from claims import Claim

PREDICTIONS = {"first": "Equal to the first call's", "second": "4 times the input tokens"}

ORDER = '{"role": "assistant", "content": "Your order number is 4471."},'

CLAIMS = [
    Claim("a lone follow-up does not know the name", "second-call", r"^(?!.*Ada)."),
    Claim("the resent history does", "conversation", r"Reply 2.*Ada"),
    Claim("a long chat still recalls the name", "investigate", r"✓.*Request 30", moves={"Turns": 30}),
    Claim(
        "the newest message alone does not",
        "investigate",
        "✗",
        moves={"Each request holds": "the newest message only"},
    ),
    Claim("the order number is unknown at first", "modify", r"^(?!.*4471)."),
    Claim("a written assistant turn is believed", "modify", "4471", edits={'lamp."},': 'lamp."},' + ORDER}),
]
