from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

WRONG = [
    Wrong(
        "forced throughout", {"None if rounds else first_choice": "first_choice"}, "never allowed to answer"
    ),
    Wrong("switches to none", {'{"type": "auto"}': '{"type": "none"}'}, "second lookup became impossible"),
    Wrong("passes a bare string", {'{"type": "auto"}': '"auto"'}, "an object with a `type`"),
    Wrong("never forces", {"None if rounds else first_choice": "None"}, "Request 1 carries `first_choice`"),
    Wrong(
        "drops the tools to get an answer",
        {"tools=tools": "tools=[] if first_choice and rounds else tools"},
        "needs the tools",
    ),
]
