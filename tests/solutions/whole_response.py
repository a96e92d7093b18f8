from solutions import Wrong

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
