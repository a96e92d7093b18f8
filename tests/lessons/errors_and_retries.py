from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "9 requests", "second": "Is not caught, after several requests"}

FIRST = "Request 1 gets"
AROUND_THE_RUN = "retried(mailer)(flaky.messages.create, task)"
AROUND_THE_REQUEST = "mailer(retried(flaky.messages.create), task)"

CLAIMS = [
    Claim("errors raise, and a refusal returns", "three-servers", "raised 401.*raised 400.*returned refusal"),
    Claim("your own spend limit is a 400", "spend-limit", "^400 You have reached your specified"),
    Claim("a drop is a connection error", "second", "Requests: 3.*APIConnectionError"),
    Claim(
        "the SDK obeys retry-after, and otherwise doubles its wait",
        "retry-after",
        r"429, then a wait of 7\.0 s 529.*? [01]\.\d s 529.*? [12]\.\d s 529.*? [34]\.\d s",
    ),
    Claim("it recovers by itself", "investigate", r"✓.*Request 2: 429 3\.0 s Request 3: 200"),
    Claim("a 400 is not retried", "investigate", r"BadRequestError.*requests: 1\.", moves={FIRST: "a 400"}),
    Claim("nor is a refusal", "investigate", r"gets refusal.*requests: 1\.", moves={FIRST: "a refusal"}),
    Claim(
        "the waits grow until the retries run out",
        "investigate",
        r"OverloadedError.*Request 1: 529 0\.\d s.*Request 5: 529 [678]\.\d s Request 6: 529",
        moves={FIRST: "a 529", "Request 2 gets": "a 529", "Later ones get": "a 529", "max_retries": 5},
    ),
    Claim("retrying the run sends the email twice", "modify", "end_turn with emails sent: 2"),
    Claim(
        "retrying the request sends it once",
        "modify",
        "end_turn with emails sent: 1",
        edits={AROUND_THE_RUN: AROUND_THE_REQUEST},
    ),
    Claim(
        "so do the SDK's retries",
        "modify",
        "end_turn with emails sent: 1",
        edits={AROUND_THE_REQUEST: AROUND_THE_RUN, "max_retries=0": "max_retries=2"},
    ),
    Claim("an exception can carry the history", "keep-history", r"^OverloadedError \[\{'role': 'user'"),
    Claim("an interrupted call has a result", "interrupted", "refund.*is_error: Interrupted"),
]

ALSO_RIGHT = up_to(17)

CREATE = "client.messages.create(tools=tools, messages=messages, **(request | choice))"
RUN = "run_calls(calls, handlers, serial)"
ATTACH = "messages=drop_unfinished(messages), usage=usage"

# A policy of the learner's own, which is right until it is edited.
OWN_RETRIES = {
    CREATE: "send(client, dict(request | choice, tools=tools, messages=messages))",
    "def run_agent(": """
import time
from email.utils import parsedate_to_datetime
from anthropic import APIConnectionError, APIStatusError

def seconds(header):
    return parsedate_to_datetime(header).timestamp() - time.time() if "GMT" in header else float(header)

def send(client, body, sleep=time.sleep):
    create = client.with_options(max_retries=0).messages.create
    for attempt in range(3):
        try:
            return create(**body)
        except APIConnectionError:
            sleep(1)
        except APIStatusError as error:
            headers, status = error.response.headers, error.status_code
            by_status = "true" if status in (408, 409, 429) or status >= 500 else "false"
            if headers.get("x-should-retry", by_status) == "false":
                raise
            sleep(seconds(headers.get("retry-after", "1")))
    return create(**body)

def run_agent(""",
}
WHOLE_RUN_AGAIN = """
from anthropic import APIError

def run_agent(client, *args, **kwargs):
    try:
        return run_once(client, *args, **kwargs)
    except APIError as error:
        if not error.usage:
            raise
        return run_once(client, *args, **kwargs)

def run_once("""

WRONG = [
    Wrong(
        "never retries", {"client.messages": "client.with_options(max_retries=0).messages"}, "A 408 should be"
    ),
    Wrong("retries without end", OWN_RETRIES | {"range(3)": "range(999)"}, "sent 50 requests"),
    Wrong("misses a 502", OWN_RETRIES | {"status >= 500": "status in (500, 529)"}, "A 502 should be retried"),
    Wrong(
        "misses a lost connection",
        OWN_RETRIES | {"except APIConnectionError": "except OSError"},
        "A lost connection should",
    ),
    Wrong("does not wait", OWN_RETRIES | {"sleep(1)": "pass"}, "retried with no wait"),
    Wrong("sleeps for a string", OWN_RETRIES | {"float(header)": "header"}, "`sleep` takes a number"),
    Wrong("retries everything", OWN_RETRIES | {'== "false"': '== "never"'}, "A 400 fails in the same way"),
    Wrong("ignores retry-after", OWN_RETRIES | {'"retry-after"': '"wait"'}, "did not wait that long"),
    Wrong("cannot read a date", OWN_RETRIES | {'"GMT" in header': "False"}, "can be a date"),
    Wrong(
        "retries the whole run",
        {
            "def run_agent(": WHOLE_RUN_AGAIN,
            "client.messages": "client.with_options(max_retries=0 if usage else 2).messages",
        },
        "saved more than once",
    ),
    Wrong("denies that it ran", {"may have run.": "did not run."}, "has no known result"),
    Wrong("forgets the usage", {", usage=usage": ""}, "without `.usage`"),
    Wrong("only its own errors", {"except BaseException": "except LoopError"}, "without `.messages`"),
    Wrong("keeps an open search", {ATTACH: "messages=messages, usage=usage"}, "a search with no result"),
    Wrong(
        "stores the reply after its calls",
        {
            "unknown = [result_for(call, INTERRUPTED, True) for call in calls]": "unknown = " + RUN,
            f"results = {RUN}": "results = unknown",
        },
        "lacks calls that may have run",
    ),
]
