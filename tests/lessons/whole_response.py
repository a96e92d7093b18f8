from support.lesson_cases import Claim, Wrong

PREDICTIONS = {
    "first": "Both counts stay about equal",
    "second": "A 200, with fewer input tokens than request 1",
}

AS_MESSAGE = {"append(reply)": "append(reply.to_param())"}
SYSTEM = {"max_tokens=200,": """max_tokens=200, system="The customer's order number is 4471.","""}

CLAIMS = [
    Claim(
        "a response has the four fields", "whole", r'"content": \[.*"stop_details": null.*end_turn.*"usage"'
    ),
    Claim("a cut-off reply still has text", "cut-off", r"TextBlock.*'max_tokens'"),
    Claim("a refusal fills in stop_details", "refusal", r"'refusal'.*category='general_harms'"),
    Claim("nothing is cached", "usage", r"cache: 0 Read from the cache: 0$"),
    Claim("the model reads the system prompt", "system", "4471"),
    Claim(
        "sending it again makes the request larger",
        "second",
        r": A 200, with more input tokens than request 1 This run did not give the usual result",
        edits={"(**settings, messages": "(**settings, system=rules, messages"},
    ),
    Claim("a limit that the reply just fits changes nothing", "investigate", "✓", moves={"max_tokens": 32}),
    Claim(
        "one token less cuts it off",
        "investigate",
        r"cut off.*'max_tokens'.*output_tokens 31",
        moves={"max_tokens": 31},
    ),
    Claim("the error gives the extra field's path", "modify", r"400: messages\.1\.id: Extra inputs"),
    Claim("to_param() is accepted", "modify", r"^(?!.*(400:|4471))(.*TextBlock){2}", edits=AS_MESSAGE),
    Claim("a system prompt supplies the number", "modify", "4471", edits=SYSTEM),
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
    Wrong("one price for both counts", {"* usd_out": "* usd_in"}, "the input price for the output"),
    Wrong("prices by the token", {" / 1_000_000": ""}, "for a million tokens, not for one"),
    Wrong("only a cut-off is unfinished", {'== "end_turn"': '!= "max_tokens"'}, "A refusal is not finished"),
    Wrong("finished needs text too", {FINISHED: FINISHED + " and bool(response.content)"}, "reply is empty"),
    Wrong(
        "hard-codes the prices", {"* usd_in": "* 1", "* usd_out": "* 5"}, "does not change when the prices do"
    ),
    Wrong("the output price for both", {"* usd_in": "* usd_out"}, "the output price for the input"),
    Wrong("swaps the prices", {"usd_in: float, usd_out: float": "usd_out, usd_in"}, "swapped the two"),
    Wrong("forgets the input", {"usage.input_tokens * usd_in + ": ""}, "The input is missing"),
    Wrong("forgets the output", {" + usage.output_tokens * usd_out": ""}, "The output is missing"),
    Wrong("one count twice", {"output_tokens": "input_tokens"}, "`input_tokens` for both"),
    Wrong("prices by the thousand", {"1_000_000": "1_000"}, "You divided by 1,000."),
    Wrong("no brackets", {"(usage.": "usage.", "usd_out) /": "usd_out /"}, "Put parentheses around the sum"),
    Wrong("rounds", {'"cost": ': '"cost": round(', "1_000_000": "1_000_000, 6)"}, "is rounded"),
    Wrong("formats the cost", {'"cost": ': '"cost": str(', "1_000_000": "1_000_000)"}, "a number of dollars"),
    Wrong("subtracts", {" + usage": " - usage"}, "The cost is wrong. This reply has"),
    Wrong(
        "lists the endings it has seen",
        {'== "end_turn"': 'not in ("max_tokens", "refusal")'},
        "more stop reasons than you have seen",
    ),
]
