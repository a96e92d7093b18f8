from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

RETRY = 'case "max_tokens" if calls and'

WRONG = [
    Wrong(
        "runs the call",
        {'case "tool_use" if calls': 'case "tool_use" | "max_tokens" if calls'},
        "`save_note` ran without its text",
    ),
    Wrong("stores the reply", {"text, messages, usage": "text, messages + turn, usage"}, "its open call"),
    Wrong(
        "doubles for both",
        {RETRY: 'case "max_tokens" | "model_context_window_exceeded" if calls and'},
        "The window was full",
    ),
    Wrong("doubles for prose", {RETRY: 'case "max_tokens" if'}, "Return the prose you have"),
    Wrong("doubles for ever", {' and request["max_tokens"] == first_limit': ""}, "Double the limit once"),
    Wrong("never tries again", {RETRY: 'case "never" if calls and'}, "Ask again with double"),
    Wrong(
        "adds a notice", {'"truncated", text,': '"truncated", text + " [cut]",'}, "partial text, unaltered"
    ),
]
