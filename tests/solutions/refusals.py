from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

FALLBACK = 'case "refusal" if fallback_model and request["model"] != fallback_model:'
SEND = "reply = client.messages.create(tools=tools, messages=messages + paused, **request)"
REFUSED = 'return Outcome("refused", "", messages, usage, reply.stop_details)'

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
    Wrong("stores the reply", {'"refused", "", messages': '"refused", "", messages + turn'}, "stays out of"),
    Wrong(
        "runs the calls", {REFUSED: f"run_calls(calls, handlers); {REFUSED}"}, "a call from a refused reply"
    ),
    Wrong(
        "keeps the pause", {'"refused", "", messages': '"refused", "", messages + paused'}, "open for good"
    ),
    Wrong("falls back for ever", {' and request["model"] != fallback_model': ""}, "gets one try"),
]
