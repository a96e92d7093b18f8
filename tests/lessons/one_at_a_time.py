from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "One of the two records", "second": "One call, then two calls"}

AUTO, FLAG_ON = '{"type": "auto"}', '{"type": "auto", "disable_parallel_tool_use": True}'

CLAIMS = [
    Claim("two withdrawals race", "race", r"'Paid 70', 'Paid 50'\] \{'balance': -20"),
    Claim("in order, the second is declined", "in-order", r"'Paid 70', 'Declined.*'balance': 30"),
    Claim(
        "without the flag there are two records",
        "first",
        r"tool_use \[\{'order_id': 'A-104'\}, \{'order_id': 'A-221'\}\]",
        edits={"True": "False"},
    ),
    Claim(
        "a history of single calls is accepted",
        "history",
        r"reply: 3 .*reply: 2 .*reply: 1 .*1 assistant.*Oslo.*3 assistant.*Lima.*5 assistant.*Accra",
        live=False,
    ),
    Claim(
        "the flag adds a request for each lookup after the first",
        "investigate",
        r"Flag off 2 requests Flag on 7 requests.*off 1,\d+ tokens Flag on 5,\d+ tokens.*7 [\d,]+ none",
        moves={"Lookups": 6, "disable_parallel_tool_use": True},
    ),
    Claim("the agent overdraws the account", "modify", "-20} 2 requests", live=False),
    Claim("the flag stops that", "modify", " 30} 3 requests", edits={AUTO: FLAG_ON}, live=False),
    Claim(
        "so does one thread, with one request fewer",
        "modify",
        " 30} 2 requests",
        edits={FLAG_ON: AUTO, "threads=8": "threads=1"},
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
    Wrong("passes the choice twice", {"**(request | choice)": "**request, **choice"}, "given twice"),
    Wrong(
        "the flag as a keyword",
        {"request | choice": 'request | choice | ({"disable_parallel_tool_use": True} if serial else {})'},
        "belongs in `tool_choice`",
    ),
]
