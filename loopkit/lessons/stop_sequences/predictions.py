from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def last_word(seen: Observation) -> str:
    return str(seen.value.split()[-1])


first_prediction = PredictionSpec(
    question="Your stop sequence is `END`. The text that you get ends:",
    options={
        "Just after `WEEK`": "WEEK",
        "Just after `WEEKEND`": "WEEKEND",
        "Just after the prices": "120",
        "Just after the last `END`": "END",
    },
    topic="16.1",
    rests_on=["API", "staged"],
    judge=last_word,
    explanation=(
        "The API matches characters and knows nothing of words. The first `END` was inside `WEEKEND`, so "
        "the reply stopped there, and the marker itself is left out.\n\n"
        "The stop reason and `stop_sequence` are just what a good run would give, so nothing tells you that "
        "the prices are gone. Choose a marker that cannot turn up by accident, such as `</prices>`."
    ),
    misconceptions={
        "WEEKEND": "That is where it matched, but the marker is never part of the text that you get.",
        "120": "That would need a match on whole words. Any run of the same characters counts.",
        "END": "Your prompt is an instruction. A stop sequence is a plain match, and the first one ends it.",
    },
    sources={"Handling stop reasons": DOCS + "build-with-claude/handling-stop-reasons"},
)


def lines_or_rejection(seen: Observation) -> str | None:
    if seen.error:
        last = seen.exchanges[-1]
        return "rejected" if last.status == 400 and "stop" in last.error else None
    return {1: "one", 3: "all"}.get(len(seen.value.strip().splitlines()))


second_prediction = PredictionSpec(
    question="Your only stop sequence is a newline. You get:",
    options={
        "A 200 with the first line": "one",
        "A 400 about the marker": "rejected",
        "A 200 with all three lines": "all",
    },
    topic="16.2",
    rests_on=["API"],
    judge=lines_or_rejection,
    explanation=(
        "Each stop sequence needs at least one character that is not whitespace. A line break may be part "
        'of one: `"\\nEND"` is accepted, and matches only at the start of a line.\n\n'
        "For a one-line answer, ask for one, and keep the first line in your own code. This rule and its "
        "wording come from users' reports of the real API."
    ),
    misconceptions={
        "one": "The type says any string, but the API has a rule of its own about blank ones.",
        "all": "The API does not skip a marker that it cannot use. It rejects the whole request.",
    },
    sources={"A report of this error": "https://github.com/BerriAI/litellm/issues/3286"},
)


CARDS = [
    Card(
        ["16.1"],
        "You stop on `END`, and a reply about weekend rates comes back as `WEEK`. What happened?",
        "A marker matches anywhere, even inside a word, and is left out of the text. "
        "`reply.stop_sequence` says which one fired.",
    ),
    Card(
        ["16.2"],
        "You want one line, so you pass a newline as your only stop sequence. What comes back?",
        "A 400. A stop sequence must hold something besides whitespace.",
    ),
]
