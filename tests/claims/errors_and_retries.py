from claims import Claim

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
