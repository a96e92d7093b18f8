"""Quoting a fact from what the request carries: the only memory that the model has."""

import re
from functools import lru_cache
from itertools import chain

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import ASKING, Clause
from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.decide.words import Stems, clip, sentences, stems, with_related

PERSONAL = re.compile(r"(?i)\b(?:my|our|(?:am|do|did|was|have) (?:i|we)|i (?:said|told|live|work|like))\b")
ASKS_FOR_A_FACT = re.compile(r"(?i)wh|how (?!do|can|to)|(?:tell|remind) me|do you (?:remember|know|recall)")
GIVES_A_NAME = re.compile(r"(?i:\bmy name is|\bcall me) |\bI(?: am|['’]m) [A-Z]\w+\b(?<!ian|ish|ese|can)")
CORRECTS = re.compile(r"(?i)\b(?:actually|moved|changed|now|no longer|instead|sorry|meant|make that)\b")
NOT_A_FACT = re.compile(r"(?i)\?|simulator|not been told|I will use|said: |used to|^(?:his|her|he|she|tell) ")
SUBJECT = re.compile(r"(?i)(?:\w+,? )??(?:my|y?our|the(?: customer)?)\b(.{1,40}?(?= is | are | was )| \w+)")
GRAMMAR = stems(" ".join(ASKING | lexicon.DETERMINERS | lexicon.SUBJECTS) + " s m me of in at on for to user")
GRAMMAR |= stems("again tell told remind remember recall know ask say said mention earlier give gave new")
SPEAKERS = {"user": "You", "assistant": "I", "tool": "A tool", "system": "The system prompt"}


def recall(clause: Clause, turn: Turn) -> str:
    """The newest sentence that holds every word of the question and has the same subject; else nothing."""
    asked = stems("name" if re.search(r"(?i)who (?:am i|i am)", clause.text) else clause.text) - GRAMMAR
    # In "What city do I live in?", an answer need not say "city".
    needed = stems(re.sub(r"(?i).*\b(?:do|did|am) i\b", "", clause.text)) & asked or asked
    if re.fullmatch(r"(?i)what did i (?:just )?(?:say|ask)", clause.text):
        return next((f'You said: "{clip(text, 500)}"' for role, text in turn.said() if role == "user"), "")
    if not needed or not ASKS_FOR_A_FACT.match(clause.text):
        return ""
    is_mine, is_yours, correction = PERSONAL.search(clause.text), {"you", "your"} & {*clause.words}, ""
    history = turn.said() if is_mine or not is_yours else ()
    in_question = turn.question[: clause.tokens[0].start]
    for role, text in chain([("user", in_question)], history, [("system", turn.system)]):
        owner = stems("i my me we our remember" if role == "user" else "you your")
        for sentence, fact, said, subject in _facts(text):
            is_met = all(with_related(frozenset([each])) & said for each in needed)
            is_background = role in ("tool", "system") and not re.match(r"(?i)you |your name", fact)
            is_its_owner = not is_mine or is_background or (role != "system" and said & owner)
            is_new = said - asked - GRAMMAR or re.search(r"\d", fact)
            fits = is_met and is_its_owner and is_new and subject <= with_related(asked)
            if GIVES_A_NAME.search(fact) if is_mine and role == "user" and asked == stems("name") else fits:
                return f'{SPEAKERS.get(role, "It")} said: "{clip(sentence, 500)}"{correction}'
            if role == "user" and not correction and CORRECTS.search(fact):
                correction = f' Later you said: "{clip(sentence, 500)}"'
    return ""


@lru_cache(maxsize=4096)
def _facts(text: str) -> list[tuple[str, str, Stems, Stems]]:
    """Newest first: each sentence, a fact in it, its words, and its subject ("dog" for "My dog is Rex")."""
    return [
        (sentence, fact, stems(fact), stems(owned[1] if (owned := SUBJECT.match(fact)) else "") - GRAMMAR)
        for sentence in reversed(sentences(text))
        for fact in re.split(r"(?:,| and| but) (?=my |I\b)", sentence)
        if not NOT_A_FACT.search(sentence)
    ]
