from claims import Claim

PREDICTIONS = {"first": "200, no exception, tokens counted", "second": "An empty string"}

SAVE = "records[name] = text_of(reply)"
BRANCH = f"""if reply.stop_reason == "refusal":
            review[name] = reply.stop_details.category
        else:
            {SAVE}"""

CLAIMS = [
    Claim("a refusal can hold text", "first", "refusal 'The attachment installs'"),
    Claim(
        "only a refusal has details, and its category may be missing",
        "details",
        "T-1 end_turn None T-2 refusal.*'cyber'.*T-7 refusal.*'category': None",
    ),
    Claim("only the fallback answers", "fallback", "refusal '' .* refusal '' .* end_turn 'A phishing"),
    Claim("the dashboard hides refusals", "investigate", "✗.*100% done.*records: 20", moves={"Declined": 30}),
    Claim(
        "a check for text lets fragments through",
        "investigate",
        "✗.*knows about: 10",
        moves={"The job checks": "that there is some text"},
    ),
    Claim(
        "the stop reason catches them all",
        "investigate",
        "✓.*40% done.*knows about: 0",
        moves={"The job checks": "the stop reason"},
    ),
    Claim("the job saves every refusal at first", "modify", "T-2 ''.*8 saved, 0 to review"),
    Claim("a branch accounts for them", "modify", "5 saved, 3 to review.*'T-7': None", edits={SAVE: BRANCH}),
]
