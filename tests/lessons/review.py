from support.lesson_cases import Claim

PREDICTIONS = {
    "ending": "Stop when the API says `end_turn`",
    "memory": "Send the earlier turns with it",
    "results": "`omitted` and `introduced`",
    "pause": "The chat and the paused turn alone",
    "quiet": "Move the reminder into `system`",
    "kinds": "Only the call to `get_order`",
    "agent-sdk": "It runs the loop, and file tools are built in",
    "blanks": "One on an unexpected stop reason",
}

CLAIMS = [
    Claim(
        "each wrong rule gets some run right", "ending", r"phrase \[True.*count \[False, True.*prose \[True"
    ),
    Claim(
        "a missing result and a note in front are rejected, and nothing else is",
        "results",
        r"omitted: 400.*reversed: (?!400).*blank: (?!400).*introduced: 400",
    ),
    Claim(
        "a short history resumes but forgets, and a result or a nudge is rejected",
        "pause",
        r"question: (?!400).*not been told.*result: 400.*nudge: 400",
    ),
    Claim("the blank records are refusals", "blanks", r"2 refusal ''"),
]
