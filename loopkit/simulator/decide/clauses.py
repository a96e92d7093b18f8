"""A question, cut into clauses that each ask, order or state one thing."""

import re
from collections.abc import Sequence
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.tools import Tools
from loopkit.simulator.decide.words import Token, clip, stems, tokenize

POLITE = re.compile(
    r"(?i)(?:(?:please|kindly|now|first|next|then|finally|also|and|but|just|ok|okay|so|hi|hello|hey|great"
    r"|thanks|yes|sorry|go ahead|let['’]s|(?:can|could|would|will) you|help me|i meant|only(?= if)"
    r"|(?:i|we)(?: want| need| would like|['’]d like)(?: you)?(?: to)?)(?![\w(-])|[\s,;!]|[.*-](?=\s))*"
)
ASKING = lexicon.QUESTION_WORDS | lexicon.AUXILIARIES
VERBS = lexicon.READ_VERBS | lexicon.WRITE_VERBS | lexicon.REMARK_VERBS | {"call", "multiply", "divide"}
OPENS_A_STATEMENT = lexicon.SUBJECTS | {"my", "our", "remember", "actually"}
SETS_A_TIME = frozenset({"when", "whenever", "once", "after", "before", "while"})
SPEAKS_UP = frozenset({"don", "do", ","})  # As in "but don't send it" and "Actually, no".
# What follows one of these in an order may be the text of a message.
TEXT_MARKERS = frozenset({":", "saying", "that", "says"})
HAS_A_VERB = re.compile(r"(?:(?!that|saying|to |about )[^\s:\"']+ ){1,4}(?:is|are|was|has|came|arrived)\b")


class Clause:
    def __init__(self, source: str, tokens: Sequence[Token], is_asked: bool = False) -> None:
        self.source, self.tokens, self.words = source, tokens, [token.word for token in tokens]
        self.text = clip(source[tokens[0].start : tokens[-1].end], 1_000) if tokens else ""
        self.kinds = {token.kind for token in tokens}
        prefixes = " ".join(re.sub(r"[-_\d].*", "", token.text) for token in tokens if token.kind == "id")
        self.stems = stems(prefixes).union(*(token.stems for token in tokens))  # note-12 is about a note.
        first, second, *_ = *self.words, "", ""
        # The verb of "a refund for A-1" is its second word, and that of "In calc.py replace" its third.
        self.verb = second if first in ("a", "an") else "".join(self.words[2:3]) if first == "in" else first
        self.mood = "order"  # Which includes a fragment, such as "weather in Oslo".
        if first in lexicon.CONDITIONS or (first in SETS_A_TIME and second not in ASKING | {"s"}):
            self.mood = "condition"
        elif first in lexicon.NEGATIONS or (first, second) == ("do", "not"):
            self.mood = "negation"
        elif first in ASKING or is_asked:
            self.mood = "question"
        elif first in OPENS_A_STATEMENT or (first not in lexicon.READ_VERBS and HAS_A_VERB.match(self.text)):
            self.mood = "statement"


@lru_cache(maxsize=256)
def read_clauses(question: str, tools: Tools = ()) -> tuple[Clause, ...]:
    tokens = tokenize(question, tuple(tool.name for tool in tools))
    actions = set[str]().union(*(tool.actions for tool in tools))
    takers = (tool for tool in tools if tool.takes("text", "title", "code"))
    dictating = set[str]().union(*(tool.actions | tool.verbs | lexicon.NAMING_VERBS for tool in takers))
    clauses, index = [], 0
    while index < len(tokens):
        opening = POLITE.match(question, tokens[index].start)
        start = end = sum(each.start < opening.end() for each in tokens) if opening else index
        is_dictated = False
        while (end := end + 1) < len(tokens) and not _ends_a_clause(tokens, end, actions, is_dictated):
            is_dictated |= tokens[end].word in TEXT_MARKERS and tokens[start].word in dictating
        ending = tokens[end].word if end < len(tokens) else ""
        kept = list(tokens[start:end])
        while kept and not is_dictated and kept[-1].word in (",", ".", "and", "only", "please", "thanks"):
            kept.pop()
        is_a_request = opening and "you" in opening[0].lower()  # "Could you cancel it?" is an order.
        clauses.append(Clause(question, kept, ending == "?" and not is_a_request))
        index = end + (ending not in lexicon.CONDITIONS)
    return tuple(clause for clause in clauses if clause.tokens)


def _ends_a_clause(tokens: Sequence[Token], at: int, actions: set[str], is_dictated: bool) -> bool:
    word, before = tokens[at].word, tokens[at - 1].word
    ahead = [each for each in tokens[at + 1 : at + 5] if each.word not in ("and", "also", "please", "just")]
    first, second, *_ = *(each.word for each in ahead), "", ""
    if is_dictated:  # The text of a message runs on until a clause that plainly speaks to the model again.
        turns = first in ("then", "but", "actually", "wait") and second in VERBS | actions | SPEAKS_UP
        return word in (".", ",", "and", "\n") and (turns or (word == "." and first in actions | SPEAKS_UP))
    if word in lexicon.CONDITIONS:
        return before not in ("check", "see", "me", "know", "out")
    if word not in (",", "and"):
        return word in (".", "?", "!", ";", "then", "but") or (word == "\n" and before not in (":", ","))
    opens = first in ASKING | VERBS | actions | lexicon.NEGATIONS | lexicon.SUBJECTS | {"then", "but"}
    is_a_label = second in (":", "=") or (word == "," and "@" in "".join(each.text for each in ahead[1:2]))
    return opens and not is_a_label and (ahead[0].text.islower() or first == "i")
