from support.lesson_cases import Claim

PREDICTIONS = {
    "ending": "The stop reason is `end_turn`",
    "memory": "Put the first message in both requests",
    "results": "`omitted` and `note first`",
    "kinds": "Only for the order lookup",
    "quiet": "Move the style reminder into `system`",
    "pause": "The whole chat, then the paused reply",
    "agent-sdk": "Reading why the run ended",
    "blanks": "`stop_details` has a value",
    "saved-chats": "Remove the model's thinking blocks",
}

CLAIMS = [
    Claim(
        "each wrong rule works on two runs of three",
        "ending",
        r"pause_turn.*use: \[True, True, False.*call: \[True, True, False.*phrase: \[True, False, True",
    ),
    Claim(
        "a missing result and a note in front are rejected, and nothing else is",
        "results",
        r"omitted: .400.*reversed: (?!.400).*empty text: (?!.400).*note first: .400",
    ),
    Claim(
        "a short history resumes but forgets, and a user message is rejected",
        "pause",
        r"question: (?!.400).*question, go on: .400.*chat, go on: .400",
    ),
    Claim("both refusals are found", "blanks", "details: 2 empty: 1"),
    Claim("the 400 is about a signature", "saved-chats", r"trim: .400[^:]*: Invalid `signature`"),
]
