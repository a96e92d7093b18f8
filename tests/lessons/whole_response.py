from support.lesson_cases import Claim, Wrong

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

ALSO_RIGHT = """
def receipt(response, usd_in, usd_out):
    body = response.to_dict()
    prices = {"input_tokens": usd_in / 1e6, "output_tokens": usd_out / 1e6}
    cost = sum(body["usage"][count] * price for count, price in prices.items())
    return dict(cost=cost, stop_reason=body["stop_reason"], finished=body["stop_reason"] in {"end_turn"})
"""

FINISHED = 'response.stop_reason == "end_turn"'

WRONG = [
    Wrong("finished means has text", {FINISHED: "bool(response.content)"}, "has text and stopped at"),
    Wrong("one price for both counts", {"* usd_out": "* usd_in"}, "Output has its own rate"),
    Wrong("prices by the token", {" / 1_000_000": ""}, "for a million tokens, not for one"),
    Wrong("only a cut-off is unfinished", {'== "end_turn"': '!= "max_tokens"'}, "A refusal is not finished"),
    Wrong("finished needs text too", {FINISHED: FINISHED + " and bool(response.content)"}, "reply is empty"),
    Wrong("hard-codes the prices", {"* usd_in": "* 1", "* usd_out": "* 5"}, "The cost is off"),
]
