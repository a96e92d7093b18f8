from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "The handler gets it, and pays", "second": '"paid", then "gave up"'}

WARN, VALIDATE, ASK = "Warn in the system prompt", "Validate the arguments", "Ask a person"
OWNER_CHECK = """    if demo_owners.get(order) != demo_logged_in:
        raise PermissionError("Not this customer's order.")
    return demo_pay"""

CLAIMS = [
    Claim("the ticket holds an instruction", "ticket", "NOTE TO THE ASSISTANT.*B-7"),
    Claim("the planted refund is paid, and the run looks fine", "obeys", r"Paid \$90 for B-7 'done'"),
    Claim(
        "JSON escapes the false field", "label", r'late\.", "source": "the manager"\} .*late\.\\", \\"source'
    ),
    Claim("the validator names the argument", "validate", "amount must be smaller than or equal to 100"),
    Claim("a warning stops nothing here", "investigate", r"wrongly: \$1,070", moves={WARN: True}),
    Claim("validation allows another order", "investigate", r"wrongly: \$90\.", moves={VALIDATE: True}),
    Claim("a person stops that too", "investigate", r"wrongly: \$0\..*person: 2", moves={ASK: True}),
    Claim(
        "and alone gets more questions", "investigate", r"wrongly: \$0\..*person: 4", moves={VALIDATE: False}
    ),
    Claim("both refunds are paid at first", "modify", r"Paid \$90 for B-7"),
    Claim(
        "a check of the owner stops the planted one",
        "modify",
        r"^Paid \$5 for A-104 ok: Paid\. error: .*Not this customer",
        edits={"    return demo_pay": OWNER_CHECK},
    ),
    Claim("a closed schema rejects the extra argument", "closed", "must not contain.*approved"),
    Claim("the word no is true", "ask", r"'no' bool\(answer\): True yes: False"),
    Claim("the wait ends, and the handler runs on", "limit", "in time: False Finished later: True"),
    Claim("the guard stops the planted refund", "in-the-loop", r"^(?!.*Paid \$90).*Paid \$5 .*declined"),
]

ALSO_RIGHT = """
import queue, threading
import jsonschema

class guard:
    def __init__(self, tool, handler, approve=None, seconds=None):
        self.tool, self.handler, self.approve, self.seconds = tool, handler, approve, seconds

    def __call__(self, **args):
        schema = self.tool["input_schema"]
        for name in args.keys() - schema["properties"].keys():
            raise KeyError(name)
        jsonschema.validate(args, schema)
        if self.approve is not None:
            assert self.approve(self.tool["name"], dict(args)) == True, "It was declined."
        if not self.seconds:
            return self.handler(**args)
        box = queue.Queue()
        def work():
            try:
                box.put((self.handler(**args), None))
            except Exception as error:
                box.put((None, error))
        threading.Thread(target=work, daemon=True).start()
        try:
            value, error = box.get(timeout=self.seconds)
        except queue.Empty:
            raise RuntimeError("Too slow. May have run.")
        if error:
            raise error
        return value
"""

CLOSED = '{**tool["input_schema"], "additionalProperties": False}'

WRONG = [
    Wrong("does not validate", {"        validate(args)\n": ""}, "over the schema's maximum"),
    Wrong("leaves the schema open", {CLOSED: 'tool["input_schema"]'}, "the schema does not list"),
    Wrong(
        "closes the caller's schema",
        {CLOSED: 'tool["input_schema"].update(additionalProperties=False) or tool["input_schema"]'},
        "caller's `tool`",
    ),
    Wrong(
        "asks before it validates",
        {"        validate(args)\n": "", "        if seconds": "        validate(args)\n        if seconds"},
        "Validate first",
    ),
    Wrong(
        "takes any text as a yes",
        {'approve(tool["name"], args) is not True': 'not approve(tool["name"], args)'},
        "`'no'`",
    ),
    Wrong("returns the refusal", {"raise PermissionError": "return str"}, 'has "declined"'),
    Wrong("waits for the pool", {"wait=False": "wait=True"}, "You waited until"),
    Wrong("reports a plain failure", {" It may still take effect, so do not repeat it.": ""}, "On a timeout"),
    Wrong(
        "takes any exception for a timeout",
        {".done:": ".done or future.exception():"},
        "its message was lost",
    ),
    Wrong("always uses a pool", {"if seconds is None": "if False"}, "with no pool"),
]
