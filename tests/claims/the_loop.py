from claims import Claim

PREDICTIONS = {"first": "Raises, and the tool ran once", "second": "4 calls"}

REGISTER = {
    "[*ORDER_TOOLS]": "[*ORDER_TOOLS, manager_tool]",
    "{**HANDLERS}": '{**HANDLERS, "get_manager": get_manager}',
}

CLAIMS = [
    Claim("each result holds the next id", "handlers", r"customer (C-\d+) Customer \1 .* (D-\d) Depot \2"),
    Claim("the loop answers from the tool's result", "try-it", "C-48"),
    Claim("the failed run had an effect", "first-evidence", r"\['get_order'\]"),
    Claim(
        "each question takes its own route", "routes", r"no tools.*\? get_depot .*get_order → get_customer"
    ),
    Claim("swapping descriptions swaps the route", "descriptions", "^lookup_a lookup_b$"),
    Claim("the fixed sequence reaches the same depot", "sequence", "Depot D-9 closes"),
    Claim(
        "a result exists before the list holds it",
        "investigate",
        r"Your tools: .*belongs to customer C-48.*messages holds 2 .*no result",
        moves={"Step": 5},
    ),
    Claim(
        "a cap of four is enough for three rounds",
        "investigate",
        r"✓ Step 20 of 20.*Model calls: 4.*messages holds 8",
        moves={"Step": 20, "max_calls": 4},
    ),
    Claim(
        "a cap of three leaves the last result unread",
        "investigate",
        r"✗.*No answer within.*messages holds 7.*closes at \d+:00$",
        moves={"max_calls": 3},
    ),
    Claim("an unregistered tool is never used", "modify", r"^(?!.*get_manager)."),
    Claim(
        "a registered one is, in zero, one and two rounds",
        "modify",
        r"no tools.*D-3\? get_manager .*C-17\? get_customer → get_manager$",
        edits=REGISTER,
    ),
]
