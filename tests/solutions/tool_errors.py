from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

WRONG = [
    Wrong("flag dropped", {'{**result, "is_error": failed}': "result"}, "looking like data"),
    Wrong("dict passed as is", {"json.dumps(value, default=str)": "value"}, "a string or a list of blocks"),
    Wrong("bare except", {"except Exception as": "except BaseException as"}, "swallowed the user's Ctrl-C"),
    Wrong("str of a dict", {"json.dumps(value, default=str)": "str(value)"}, "Send it as JSON"),
    Wrong("str of the exception", {'f"{type(error).__name__}: {error}"': "str(error)"}, "may not be empty"),
    Wrong(
        "says only that it failed", {'f"{type(error).__name__}: {error}"': '"failed"'}, "needs to read why"
    ),
    Wrong(
        "flags an empty result", {"default=str), False": "default=str), not value"}, "nothing is not an error"
    ),
    Wrong(
        "not wired in",
        {"call_tool(handlers, call.name, call.input)": "handlers[call.name](**call.input), False"},
        "ended the whole run",
    ),
]
