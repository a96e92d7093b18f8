from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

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
