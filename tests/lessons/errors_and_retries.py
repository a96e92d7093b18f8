from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "9 requests", "second": "Escapes, after several requests"}

FIRST = "Request 1 meets"
AROUND_THE_REQUEST = {"retried(mailer)": "mailer", "flaky.messages.create": "retried(flaky.messages.create)"}

CLAIMS = [
    Claim("errors raise, and a refusal returns", "three-servers", "raised 401.*raised 400.*returned refusal"),
    Claim("the SDK retries twice by default", "defaults", r", 2\)$"),
    Claim("a drop is a connection error", "second", "Requests: 3.*APIConnectionError"),
    Claim("a 429 says how long to wait", "retry-after", "429 retry-after: 7"),
    Claim("the SDK obeys it and recovers", "investigate", r"✓.*Request 2: 429 3\.0 s Request 3: 200"),
    Claim("a 400 is not retried", "investigate", r"BadRequestError.*requests: 1\.", moves={FIRST: "a 400"}),
    Claim("nor is a refusal", "investigate", r"gets refusal.*requests: 1\.", moves={FIRST: "a refusal"}),
    Claim(
        "the waits grow until the retries run out",
        "investigate",
        r"OverloadedError.*Request 1: 529 0\.\d s.*Request 5: 529 [678]\.\d s Request 6: 529",
        moves={FIRST: "a 529", "Request 2 meets": "a 529", "Later ones meet": "a 529", "max_retries": 5},
    ),
    Claim("retrying the agent sends the email twice", "modify", "end_turn with emails sent: 2"),
    Claim("retrying the request sends it once", "modify", "end_turn with emails sent: 1", AROUND_THE_REQUEST),
]

# The checks only add up, so this finished loop is the second solution for notebooks 8 to 16 as well. It
# differs from the reference wherever the exercises allow: a class, asyncio, plain dicts, merged pauses,
# results in reverse order, a stored cut-off, a `tool_choice` on every request and no `is_error` on a success.
ALSO_RIGHT = """
import asyncio, itertools, json, time, traceback
from types import SimpleNamespace
import anthropic

class CallLimit(RuntimeError): pass
class Stalled(RuntimeError): pass
class UnknownStop(RuntimeError): pass

def send(client, request, attempts=4, sleep=time.sleep):
    for number in itertools.count(1):
        try:
            return client.with_options(max_retries=0).messages.create(**request)
        except (anthropic.RateLimitError, anthropic.InternalServerError, anthropic.APIConnectionError) as e:
            if number >= attempts:
                raise
            asked = int(e.response.headers.get("retry-after", 0)) if hasattr(e, "response") else 0
            sleep(max(asked, 0.5 * number) + 0.1)

def call_tool(handlers, name, args):
    try:
        value = handlers[name](**args)
    except Exception as e:
        return ["".join(traceback.format_exception_only(e)), True]
    return [value if type(value) is str else json.dumps(value, indent=1), False]

def run_calls(calls, handlers):
    async def everything():
        return await asyncio.gather(*(asyncio.to_thread(call_tool, handlers, c.name, c.input) for c in calls))
    return [
        dict(type="tool_result", tool_use_id=c.id, content=[dict(type="text", text=text)])
        | (dict(is_error=True) if failed else {})
        for c, (text, failed) in zip(calls, asyncio.run(everything()))
    ][::-1]

class Agent:
    def __init__(self, messages, handlers, request, fallback):
        self.messages, self.handlers, self.request, self.fallback = messages, handlers, request, fallback
        self.turn, self.usage, self.last, self.repeats, self.may_double = [], [], None, 0, True

    def so_far(self):
        return self.messages + ([dict(role="assistant", content=self.turn)] if self.turn else [])

    def fail(self, kind, why):
        error = kind(why)
        error.messages = self.so_far()
        raise error

    def keep(self):
        self.turn = self.turn + [block.to_dict() for block in self.reply.content]

    def end(self, status, text="", detail=None, keep=False):
        if keep:
            self.keep()
        messages = self.so_far() if keep else self.messages
        return SimpleNamespace(status=status, text=text, detail=detail, messages=messages, usage=self.usage)

    def take(self, reply):
        self.reply = reply
        self.usage.append(reply.usage.to_dict())
        self.text = " ".join(b.text for b in reply.content if b.type == "text")
        self.calls = [b for b in reply.content if b.type == "tool_use"]
        self.is_prose = bool(self.text) and not self.calls
        return getattr(self, "on_" + reply.stop_reason, lambda: self.fail(UnknownStop, reply.stop_reason))()

    def on_tool_use(self):
        if not self.calls:
            self.fail(Stalled, "no call")
        results = run_calls(self.calls, self.handlers)
        self.keep()
        self.messages, self.turn = self.so_far() + [dict(role="user", content=results)], []
        mark = json.dumps([[c.name, c.input] for c in self.calls] + [r["content"] for r in results])
        self.last, self.repeats = mark, self.repeats + 1 if mark == self.last else 1
        if self.repeats == 3:
            self.fail(Stalled, mark)

    on_pause_turn = keep

    def on_end_turn(self):
        return self.end("done" if self.text else "empty", self.text, keep=self.is_prose)

    def on_refusal(self):
        if not self.fallback:
            return self.end("refused", detail=self.reply.stop_details.to_dict())
        self.request["model"], self.fallback = self.fallback, None

    def on_max_tokens(self):
        if not (self.calls and self.may_double):
            return self.on_model_context_window_exceeded()
        self.request["max_tokens"], self.may_double = 2 * self.request["max_tokens"], False

    def on_model_context_window_exceeded(self):
        return self.end("truncated", self.text, self.reply.stop_reason, keep=self.is_prose)

    def on_stop_sequence(self):
        return self.end("stopped", self.text, self.reply.stop_sequence, keep=self.is_prose)

    def on_schema_enforcement_failed(self):
        return self.end("invalid")

def run_agent(client, question, tools, handlers, history=None, max_calls=10, first_choice=None,
              serial=False, fallback_model=None, sleep=time.sleep, **request):
    opening = list(history or []) + [dict(role="user", content=[dict(type="text", text=question)])]
    agent, choice = Agent(opening, handlers, request, fallback_model), first_choice or dict(type="auto")
    while len(agent.usage) < max_calls:
        choice = dict(choice, disable_parallel_tool_use=serial)
        body = dict(request, tools=tools, messages=agent.so_far(), tool_choice=choice)
        outcome, choice = agent.take(send(client, body, 4, sleep)), dict(type="auto")
        if outcome:
            return outcome
    agent.fail(CallLimit, max_calls)
"""

WAIT = 'sleep(float(error.response.headers.get("retry-after", 2**attempt)))'
SEND = "reply = send(client, body, sleep=sleep)"
WHOLE_RUN_AGAIN = """
def run_agent(*args, **kwargs):
    for _ in range(3):
        try:
            return run_once(*args, **kwargs)
        except (APIConnectionError, APIStatusError):
            pass
    return run_once(*args, **kwargs)

def run_once("""

WRONG = [
    Wrong("sleeps for a string", {"sleep(float(": "sleep(("}, "`sleep` takes a number"),
    Wrong("swaps two fields", {"messages + turn, usage": "usage, messages + turn"}, "An `Outcome` takes"),
    Wrong("is a coroutine", {"def send": "async def send"}, "a plain `def`"),
    Wrong("sleeps and re-raises", {WAIT: f"{WAIT}; raise"}, "You waited, but never tried again"),
    Wrong(
        "SDK retries left on", {".with_options(max_retries=0)": ""}, "the SDK retries inside each of yours"
    ),
    Wrong("retries everything", {"!= 429 and error.status_code < 500": "< 0"}, "bad request failed 4 times"),
    Wrong(
        "misses a dropped connection", {"except APIConnectionError": "except OSError"}, "dropped connection"
    ),
    Wrong("ignores retry-after", {WAIT: "sleep(2**attempt)"}, "you came back sooner"),
    Wrong(
        "gives up in silence", {"return create(**request)  #": "return None  #"}, "gets that many requests"
    ),
    Wrong("keeps the real sleep", {", sleep=sleep)": ")"}, "really slept"),
    Wrong("not wired in", {SEND: "reply = client.messages.create(**body)"}, "every request through `send`"),
    Wrong(
        "retries the whole run",
        {SEND: "reply = send(client, body, attempts=1)", "\ndef run_agent(": WHOLE_RUN_AGAIN},
        "saved more than once",
    ),
]
