from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "An empty string", "second": "A refusal, like the first one"}

SAVE = "records[name] = demo_text(reply)"
BRANCH = f"""if reply.stop_reason == "refusal":
            review[name] = reply.stop_details.category
        else:
            {SAVE}"""

CLAIMS = [
    Claim("a refusal can hold text", "partway", "'refusal', 'The attachment installs'"),
    Claim("alone, the third ticket is summarised", "first", "T-3 'A new employee"),
    Claim(
        "only a refusal has details, and its category may be missing",
        "details",
        "T-1 end_turn None T-2 refusal.*'cyber'.*T-7 refusal.*'category': None",
    ),
    Claim("only the fallback answers", "fallback", "refusal '' .* refusal '' .* end_turn 'A phishing"),
    Claim("the dashboard hides refusals", "investigate", "✗.*100% done.*records: 20", moves={"Refused": 30}),
    Claim(
        "a check for text lets fragments through",
        "investigate",
        "✗.*not noticed: 10",
        moves={"The job checks": "that there is some text"},
    ),
    Claim(
        "the stop reason catches them all",
        "investigate",
        "✓.*40% done.*not noticed: 0",
        moves={"The job checks": "the stop reason"},
    ),
    Claim("the job saves every refusal at first", "modify", "T-2 ''.*8 saved, 0 to review"),
    Claim("a branch accounts for them", "modify", "5 saved, 3 to review.*'T-7': None", edits={SAVE: BRANCH}),
    Claim(
        "without the refused question, the next one is answered",
        "second",
        "T-3 end_turn",
        edits={"print(": "else:\n            messages.pop()\n        print("},
    ),
]

ALSO_RIGHT = up_to(14)

FALLBACK = 'case "refusal" if fallback_model and request["model"] != fallback_model:'
SEND = "reply = client.messages.create(tools=tools, messages=messages, **(request | choice))"
REFUSED = 'return Outcome("refused", "", kept, usage, reply.stop_details)'

WRONG = [
    Wrong(
        "waits for an exception",
        {
            "import Anthropic": "import Anthropic, APIStatusError",
            SEND: f"try: {SEND}\n        except APIStatusError: return None",
            'case "refusal"': 'case "never"',
        },
        "A refusal is a 200",
    ),
    Wrong("tests for empty content", {'case "refusal":': "case _ if not reply.content:"}, "refusal had text"),
    Wrong(
        "repeats on the same model",
        {FALLBACK: 'case "refusal" if len(usage) < 3:', "= fallback_model\n": '= request["model"]\n'},
        "3 requests, 3 refusals",
    ),
    Wrong("offers the text", {'"refused", ""': '"refused", text'}, "is not an answer"),
    Wrong("stores the reply", {'"", kept': '"", [*kept, turn]'}, "stays out of"),
    Wrong(
        "runs the calls", {REFUSED: f"run_calls(calls, handlers); {REFUSED}"}, "a call from a refused reply"
    ),
    Wrong("keeps the pause", {"drop_unfinished(messages) if": "messages if"}, "left with no result"),
    Wrong("falls back for ever", {' and request["model"] != fallback_model': ""}, "only once"),
    Wrong("keeps the question", {"if rounds else": "if True else"}, "If the refused question stays"),
    Wrong("drops the rounds", {"if rounds else": "if False else"}, "only record of that call"),
    Wrong(
        "the fallback is not forced",
        {"len(messages) == len(history) + 1": "not usage"},
        "`tool_choice` is different",
    ),
    Wrong(
        "the fallback is not counted",
        {
            "for _ in range(max_calls)": "while len(usage) < max_calls",
            "= fallback_model\n": "= fallback_model; max_calls += 1\n",
        },
        "The request to the fallback counts",
    ),
]
