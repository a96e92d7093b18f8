from support.lesson_cases import Claim, Wrong

from lessons.second_loop import up_to

PREDICTIONS = {"first": "4 calls", "second": "No call, then one call"}

CLAIMS = [
    Claim("three lookups share a reply", "baseline", r"^tool_use \['Oslo', 'Lima', 'Accra'\] end_turn \[\]$"),
    Claim(
        "a trimmed history is accepted and shows no batch",
        "history",
        r"reply: 3 .*reply: 2 .*reply: 1 .*1 assistant.*Oslo.*3 assistant.*Lima.*5 assistant.*Accra",
        live=False,
    ),
    Claim(
        "the flag adds a call for each lookup after the first",
        "investigate",
        r"Flag off 2 calls Flag on 7 calls.*Flag off 1,\d+ tokens Flag on 5,\d+ tokens.*7 [\d,]+ nothing",
        moves={"Lookups": 6, "disable_parallel_tool_use": True},
    ),
    Claim("two withdrawals race", "modify", "'paid out': 120.* 2 model calls", live=False),
    Claim(
        "the flag stops the race",
        "modify",
        "'paid out': 70.* 3 model calls",
        edits={"False": "True"},
        live=False,
    ),
    Claim(
        "so does one thread, with a call less",
        "modify",
        "'paid out': 70.* 2 model calls",
        edits={"True": "False", "threads=8": "threads=1"},
        live=False,
    ),
]

ALSO_RIGHT = up_to(11)

IN_ORDER = "return [answer(call) for call in calls]"

WRONG = [
    Wrong("not passed on", {"handlers, serial)": "handlers)"}, "a handler ran on another thread"),
    Wrong(
        "in reverse", {IN_ORDER: "return [answer(call) for call in calls[::-1]]"}, "in the order of the calls"
    ),
    Wrong("runs the first only", {IN_ORDER: "return [answer(calls[0])]"}, "Every call needs its result"),
    Wrong("always in order", {"serial or len(calls) == 1": "True"}, "had to wait for the slow first call"),
    Wrong(
        "drops the choice", {"and is_opening": "and is_opening and not serial"}, "still carry `first_choice`"
    ),
    Wrong(
        "the flag as a keyword",
        {"request | choice": 'request | choice | ({"disable_parallel_tool_use": True} if serial else {})'},
        "belongs in `tool_choice`",
    ),
]
