from support.lesson_cases import Claim

REJECTED, RAISED, QUIET = "Loud: a 400 from the API", "Loud: the loop's own error", "Quiet: a normal return"

PREDICTIONS = {
    "first": REJECTED,
    "second": REJECTED,
    "third": QUIET,
    "fourth": RAISED,
    "fifth": QUIET,
    "cost": "3 times the input tokens",
}

WHEN = '"Use this when a question names a subject and you have no id yet. "'

CLAIMS = [
    Claim("the naive loop fails most of the gauntlet", "naive-score", r"✗ 12 of 42 passed"),
    Claim("the reference tools stand in", "handlers", r"reference tools.*note-003: Oven repair"),
    Claim(
        "the strong pair gets the two questions that the weak pair misses",
        "compare",
        r"^[^✗]*(✗ no tool ✓ search_notes[^✗]*){2}Simulated",
        live=False,
    ),
    Claim("an unknown id is reported, and the run survives", "assistant", r"done after.*042"),
    Claim("the result has no call", "first", "unexpected `tool_use_id`"),
    Claim("a call has no result", "second", "without `tool_result`"),
    Claim("a tiny limit cuts the reply", "fifth", "max_tokens with 10 output tokens"),
    Claim("the full loop tells the caller", "full-loop", r"4\. CallLimit 5\. truncated by max_tokens"),
    Claim("one round takes two calls", "ledger", "2 calls"),
    Claim("four rounds take five", "cost", "5 calls"),
    Claim("the chart has a bar for each call", "chart", r"One round, call 2.*Four rounds, call 5"),
    Claim(
        "the loop's totals equal the client's, with a discarded reply",
        "audit",
        r"refusal.*says (\d+), the client says \1 .*says (\d+), the client says \2$",
    ),
    Claim("nothing is saved until there is a loop", "save", "Nothing was saved"),
    Claim("a sentence can be taken out", "descriptions", "get_note", edits={WHEN: ""}),
    Claim("without it the strong pair misses too", "compare", "✗ no tool ✗ no tool", rerun=True, live=False),
]
