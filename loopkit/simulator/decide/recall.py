"""Finding a fact in what the request carries: the only memory that the model has."""

import re
from functools import lru_cache
from itertools import chain

from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.decide.words import content_words, is_statement, opens_a_request, sentences, stems

NOT_TOLD = "I have not been told that in this conversation, so I do not know."
CANNOT_ANSWER = "I am a simulator, not a language model, so I cannot answer that."
STOCK_PHRASE = re.compile(
    r"I have not been told|I have no tool|I am a simulator|(?:Next, )?I will use"
)  # Not facts.
PERSONAL = re.compile(
    r"(?i)\b(?:my|our|earlier|remind|remember|recall|(?:am|do|did|was|have) (?:i|we)|did you)\b"
)
INTRODUCTION = re.compile(r"\b(?:I am|I['’]m|[Cc]all me|[Tt]his is) [A-Z]")
SWAPS = {"my": "your", "our": "your", "mine": "yours", "i am": "you are", "i was": "you were"}
SWAPS |= {"i'm": "you're", "i": "you", "me": "you", "we": "you"}
FIRST_PERSON = re.compile(rf"(?i)\b(?:{'|'.join(SWAPS)})\b(?![-.]\w)")
ABOUT_ASKING = stems("remind remember recall told mention mentioned gave ask asked repeat")


def is_about_the_conversation(question: str) -> bool:
    return bool(PERSONAL.search(question))


def recall(question: str, turn: Turn) -> str:
    """The newest sentence that covers most of what the question asks about; "" if there is none."""
    wanted = _subject(question)
    if not wanted:
        return ""
    best, most = "", len(wanted) * 0.6
    is_about_the_model = re.search(r"(?i)\byour\b", question) and not is_about_the_conversation(question)
    stated = " ".join(filter(is_statement, sentences(turn.question)))
    said = () if is_about_the_model else chain([("user", stated)], turn.said())
    for role, text in chain(said, [("system", turn.system)]):
        for sentence, known in _facts(text):
            # A sentence that only repeats the question holds no answer.
            if (shared := len(wanted & known)) > most and (known - wanted or any(map(str.isdigit, sentence))):
                best, most = _addressed_to_the_user(sentence) if role == "user" else sentence, shared
        if most == len(wanted):
            break
    return best


def _subject(question: str) -> frozenset[str]:
    """The words that an answer has to share: "live" for "What city do I live in?"."""
    if re.search(r"(?i)\bwho am i\b|\bam i called\b", question):
        return stems("name")
    narrowed = re.search(r"(?i)\bmy .*|(?<=\bdo i ).*", question)
    return content_words(narrowed[0] if narrowed else question) - ABOUT_ASKING


@lru_cache(maxsize=4096)
def _facts(text: str) -> tuple[tuple[str, frozenset[str]], ...]:
    facts = []
    for sentence in reversed(sentences(text)):
        asks = "?" in sentence or (opens_a_request(sentence) and not is_statement(sentence))
        is_introduction = bool(INTRODUCTION.search(sentence)) and "?" not in sentence
        if (is_introduction or not asks) and not STOCK_PHRASE.match(sentence):
            facts.append(
                (sentence, content_words(sentence) | (stems("name") if is_introduction else frozenset()))
            )
    return tuple(facts)


def _addressed_to_the_user(sentence: str) -> str:
    sentence = re.sub(
        r"(?i)^(?:(?:hi|hello|hey)\W+)?(?:(?:please )?remember(?: that| this)?\W+)?", "", sentence.strip()
    )
    swapped = FIRST_PERSON.sub(lambda match: SWAPS.get(match[0].lower(), match[0]), sentence)
    return swapped[:1].upper() + swapped[1:] + ("" if swapped.endswith((".", "!")) else ".")
