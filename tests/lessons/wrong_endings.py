from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "A reply with the same call again", "second": "Two of them"}

CLAIMS = [
    Claim("the stop reason waits for the answer", "bench", "20:00|8:00 ?PM"),
    Claim("a keyword misses an ending and invents one", "keyword", "go on It closes.*stop The order"),
    Claim("the first text is only a promise", "any-text", r"^'I will use get_order\.'$"),
    Claim("so is the second reply", "count", r"^'Next, I will use get_customer\.'$"),
    Claim("the input never grows", "first", r" (\d+) tokens in.* \1 tokens in.* \1 tokens in"),
    Claim("the cut-off call lost its argument", "second", r"Reply 4.*max_tokens.*get_order \{\}"),
    Claim(
        "ids differ, and the third round is a stall",
        "stuck",
        r"^(toolu_\w+) .*?False (?!\1)toolu_\w+ .*?False toolu_.*True$",
    ),
    Claim("only a new message gets the answer", "empty", r"results: end_turn '' .*again: end_turn '' .*C-48"),
    Claim("every rule passes the simple demo", "investigate", r"A simple demo( ✓ finishes){5}"),
    Claim("only the stop reason passes all six", "investigate", r"Right( [1-5] of 6){4} 6 of 6"),
    Claim(
        "the replies shown stop where the rule does",
        "investigate",
        r"still waiting for a tool.*Reply 2(?!.*Reply 3)",
        moves={"Rule": "Is reply 2", "Run": "Three lookups"},
    ),
    Claim("the keyword rule works as shipped", "modify", "C-48 placed it"),
    Claim(
        "an early DONE ends the run",
        "modify",
        "^'Reading is DONE",
        edits={'"I will': '"Reading is DONE. I will'},
    ),
    Claim(
        "another spelling never ends it",
        "modify",
        "not finished",
        edits={"Reading is DONE. ": "", "it. DONE": "it. Done."},
    ),
]

ALSO_RIGHT = up_to(9)

WRONG = [
    Wrong("compares ids", {"(call.name, call.input)": "call.id"}, "Ids are always new"),
    Wrong("ignores results", {'result["content"] for': "None for"}, "a job that was making progress"),
    Wrong("ignores inputs", {"(call.name, call.input)": "call.name"}, "a search, not a stall"),
    Wrong(
        "counts any three", {"rounds[-3:] == [rounds[-1]] * 3": "rounds.count(rounds[-1]) == 3"}, "in a row"
    ),
    Wrong("stops after two", {"[-3:] == [rounds[-1]] * 3": "[-2:] == [rounds[-1]] * 2"}, "after the third"),
    Wrong(
        "keeps rounds in a default",
        {"    rounds: list[object] = []\n": "", "**request: Any": "rounds=[], **request"},
        "a round of the previous run",
    ),
    Wrong("stores the empty turn", {'"", messages,': '"", [*messages, turn],'}, "is never stored"),
    Wrong("counts blocks", {"if text.strip():": "if reply.content:"}, "a thinking block but no text"),
    Wrong("empty counts as done", {'"empty"': '"done"'}, "kept ending its turn"),
    Wrong("answers no calls", {'"tool_use" if calls': '"tool_use"'}, "instead of sending an empty message"),
    Wrong(
        "stops on a keyword",
        {"match reply.stop_reason": 'match "end_turn" if "DONE" in text else reply.stop_reason'},
        "The reply said DONE",
    ),
    Wrong(
        "compares the first call",
        {"call.input) for call in calls": "call.input) for call in calls[:1]"},
        "calls was new",
    ),
    Wrong(
        "compares the first result", {"for result in results": "for result in results[:1]"}, "results changed"
    ),
    Wrong("gives up at once", {"asked_to_continue = False": "asked_to_continue = True"}, "stopped there"),
    Wrong("asks every time", {"asked_to_continue = True": "pass"}, "only once in a run"),
    Wrong(
        "sends the same request",
        {'messages.append({"role": "user"': '({"role": "user"'},
        "the same empty reply",
    ),
]
