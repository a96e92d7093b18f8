from support.lesson_cases import Claim, Wrong

from lessons.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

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

FLAG = 'flag = {"disable_parallel_tool_use": True} if serial else {}'

WRONG = [
    Wrong("top-level keyword", {", **flag}": "}; request |= flag"}, "the flag lives inside `tool_choice`"),
    Wrong("flag lost after request 1", {"if serial else": "if serial and not rounds else"}, "Reply 2 held 2"),
    Wrong(
        "slices off extra calls",
        {
            FLAG: "flag = {}",
            "run_calls(calls, handlers)": "run_calls(calls[:1] if serial else calls, handlers)",
        },
        "An unanswered call is a 400",
    ),
    Wrong(
        "flag replaces the choice", {"None if rounds else": "None if rounds or serial else"}, "and the flag"
    ),
    Wrong(
        "edits the caller's choice",
        {FLAG: f"{FLAG}; (first_choice or {{}}).update(flag)"},
        "changed the caller's `first_choice`",
    ),
    Wrong("flag always on", {"True} if serial else {}": "True}"}, "leave the flag off"),
]
