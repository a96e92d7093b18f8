from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "A 400 about the content", "second": "A 400 about the result"}

HELPFUL = """f"No station is called '{city}'. The same name will fail again. Did you mean '{closest}'?\""""

CLAIMS = [
    Claim("a flagged failure is accepted", "flagged", "is_error: The weather service.*Reply 1 200"),
    Claim(
        "the wording decides whether it tries again",
        "wording",
        "stops ← Error 500 tries again ← .*temporary.* stops ← .*expired",
        live=False,
    ),
    Claim("a list of blocks is read", "blocks", "23"),
    Claim("the pair goes out as a JSON list", "first-evidence", r'at fault \["23C and raining", false\]'),
    Claim("the error's text is empty", "second", "'content': '', 'is_error': True.*cannot be empty"),
    Claim("a date becomes text", "as-json", '"sent": "2026-03-09"'),
    Claim("calling an async function runs nothing", "async-handler", "^<coroutine .* True$"),
    Claim(
        "only call_tool handles everything",
        "investigate",
        "a dict ✗ 400 ✗ 400 ✓.*None ! sends null.*"
        "a message ✗ crashes ✓ continues ✓.*without one ✗ crashes ✗ 400 ✓",
    ),
    Claim(
        "call_tool names an exception that has no message",
        "investigate",
        "You send.*TimeoutError.*✓ 200",
        moves={"The tool": "raises without one", "Wrapper": "call_tool"},
    ),
    Claim("a bare failure gets no answer", "modify", "^(?!.*23C).*is_error: Error: failed"),
    Claim("a helpful one does", "modify", "Oslo.*23C and raining", edits={'"failed"': HELPFUL}),
]

ALSO_RIGHT = up_to(12)

WRONG = [
    Wrong("flag dropped", {', "is_error": failed': ""}, "as if it were data"),
    Wrong("dict passed as is", {"json.dumps(value, default=str)": "value"}, "a string or a list of blocks"),
    Wrong("bare except", {"except Exception as": "except BaseException as"}, "caught the user's Ctrl-C"),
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
        {"call_tool(handlers, call.name, call.input)": "(handlers[call.name](**call.input), False)"},
        "ended the whole run",
    ),
    Wrong("cannot send a date", {", default=str": ""}, "holds a date"),
    Wrong(
        "converts outside the try",
        {
            "        return json.dumps(value, default=str), False\n": "",
            '{error}", True\n': '{error}", True\n    return json.dumps(value, default=str), False\n',
        },
        "inside your `try`",
    ),
    Wrong("drops what it cannot convert", {"default=str": "default=str, skipkeys=True"}, "as failed"),
    Wrong("blocks as JSON", {"all(map(is_block, value))": "False"}, "an image is only text"),
    Wrong("a coroutine as data", {"inspect.iscoroutine(value)": "False"}, "calling it ran nothing"),
]
