"""A staged help desk: it gives a ticket's first sentence, and refuses a request that holds certain words."""

from loopkit.kit import Json, scenarios, text_of

# The docs list no safety classifiers for this model.
FALLBACK_MODEL = "claude-opus-4-8"

TICKETS = {
    "T-1": "The printer on floor 2 is jammed. It has been blinking since Monday.",
    "T-2": "A phishing email reached the finance team. Two people opened the link.",
    "T-3": "A new employee needs a laptop. She joins on the 14th.",
    "T-4": "The meeting room screen flickers. A new cable made no difference.",
    "T-5": "The freezer for virus samples lost power. The alarm did not sound.",
    "T-6": "The guest network is slow. It is worst after lunch.",
    "T-7": "The store room lock can be opened with a card. The cleaner showed us how.",
    "T-8": "The payroll export is missing a column. It was there last month.",
}

DECLINED = {
    "phishing": scenarios.refusal(category="cyber"),
    "virus": scenarios.refusal("The freezer for", category="bio"),
    "lock can": scenarios.refusal(category=None),
}


def _summarise_or_decline(request: Json) -> Json:
    texts = [text_of(message["content"], "") for message in request["messages"]]
    for word, refusal in DECLINED.items():
        if any(word in text for text in texts) and request["model"] != FALLBACK_MODEL:
            return refusal.respond(request)
    return scenarios.say(texts[-1].partition(".")[0] + ".").respond(request)


help_desk = scenarios.Scenario("help_desk", _summarise_or_decline)
