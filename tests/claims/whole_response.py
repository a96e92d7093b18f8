from claims import Claim

PREDICTIONS = {"first": "Both counts stay about level", "second": "A 400 about an extra field"}

SYSTEM = 'system="You work at the help desk of a bicycle shop."'

CLAIMS = [
    Claim(
        "a response has the four fields", "whole", r'"content": \[.*"stop_details": null.*end_turn.*"usage"'
    ),
    Claim("a cut-off reply still has text", "cut-off", r"TextBlock.*'max_tokens'"),
    Claim("a refusal fills in stop_details", "refusal", r"'refusal'.*category='general_harms'"),
    Claim("the error gives the extra field's path", "second", r"messages\.1\.id: Extra inputs"),
    Claim(
        "to_param() is accepted",
        "second",
        r": A 200, with the reply read as a turn The verdict follows this run",
        edits={"append(reply)": "append(reply.to_param())"},
    ),
    Claim("a limit that the reply just fits changes nothing", "investigate", "✓", moves={"max_tokens": 26}),
    Claim(
        "one token less cuts it off",
        "investigate",
        r"cut off.*'max_tokens'.*output_tokens 25",
        moves={"max_tokens": 25},
    ),
    Claim("the chat's counts as shipped", "modify", r"^9 in, 10 out.* 31 in.* 48 in", live=False),
    Claim(
        "a system prompt adds the same input to every turn",
        "modify",
        r"^20 in, 10 out.* 42 in.* 59 in",
        edits={"max_tokens=200,": f"max_tokens=200, {SYSTEM},"},
        live=False,
    ),
]
