from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

INVALID = 'return Outcome("invalid"'

WRONG = [
    Wrong(
        "searches the text",
        {"reply.stop_sequence": 'next((each for each in request["stop_sequences"] if each in text), None)'},
        "It is never in the text",
    ),
    Wrong(
        "reports the first", {"reply.stop_sequence": 'request["stop_sequences"][0]'}, "The second one fired"
    ),
    Wrong("runs the invalid call", {INVALID: f"run_calls(calls, handlers); {INVALID}"}, "failed the schema"),
    Wrong("strips the text", {'"stopped", text,': '"stopped", text.strip(),'}, "unaltered"),
    Wrong("stores an empty reply", {"turn if text.strip() and not": "turn if not"}, "on the first word"),
    Wrong("drops the paused parts", {"kept = turn if": "kept = turn[-1:] if"}, "paused parts of its turn"),
    Wrong("stores an open call", {" and not calls else": " else"}, "holds a call, so leave it out"),
]
