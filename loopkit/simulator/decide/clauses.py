"""A question, cut into clauses that each ask, order or state one thing, and those into possible values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import Stems, Token, clip, content_words, stems, tokenize

POLITE = re.compile(
    r"(?i)(?:(?:please|kindly|now|first|next|then|finally|also|and|but|just|ok|okay|so|great|hey|thanks|yes"
    r"|(?:hi|hello)(?: there)?|sorry|go ahead|let['’]s|(?:can|could|would|will) you|help me"
    r"|i meant|only(?= if)|(?:i|we)(?: want| need| would like|['’]d like)(?: you)?(?: to)?)(?![\w(-])"
    r"|[\s,;!]|[.*-](?=\s))*"
)
OPENS_A_CLAUSE = lexicon.ASKING | lexicon.VERBS | lexicon.NEGATIONS | lexicon.SUBJECTS | {"then", "but"}
OPENS_A_STATEMENT = lexicon.SUBJECTS | {"my", "our", "remember", "actually"}
SETS_A_TIME = frozenset({"when", "whenever", "once", "after", "before", "while"})
REFERS_BACK = re.compile(r"(?i)\b(?:(?<!is )it|its|that|their|them|there|his|her|him|result)\b")
HAS_A_VERB = re.compile(r"(?:(?!that|saying|to |about )[^\s:\"']+ ){1,4}(?:is|are|was|has|came|arrived)\b")
BETWEEN_LABEL_AND_VALUE = frozenset({":", "=", "#", "is", "are", "id", "number", "of", "the", "to"})
VAGUE_FORMS = re.compile(r"(?:every|any|some|no)(?:body|one|thing|where)|[a-z]{3,}(?:est|ly)|[A-Z]\w{5,}ed")


class Clause:
    def __init__(self, source: str, tokens: Sequence[Token], is_asked: bool = False) -> None:
        self.source, self.tokens, self.words = source, tokens, [token.word for token in tokens]
        self.text = clip(source[tokens[0].start : tokens[-1].end], 1_000) if tokens else ""
        self.kinds, self.refers_back = {token.kind for token in tokens}, REFERS_BACK.search(self.text)
        prefixes = " ".join(re.sub(r"[-_\d].*", "", token.text) for token in tokens if token.kind == "id")
        self.stems = stems(prefixes).union(*(token.stems for token in tokens))  # note-12 is about a note.
        first, second, *_ = *self.words, "", ""
        # The verb of "a refund for A-1" is its second word, and that of "In calc.py replace" its third.
        self.verb = second if first in ("a", "an") else "".join(self.words[2:3]) if first == "in" else first
        self.mood = "order"  # Which includes a fragment, such as "weather in Oslo".
        if first in lexicon.CONDITIONS or (first in SETS_A_TIME and second not in lexicon.ASKING | {"s"}):
            self.mood = "condition"
        elif first in lexicon.NEGATIONS or (first, second) == ("do", "not"):
            self.mood = "negation"
        elif first in lexicon.ASKING or is_asked:
            self.mood = "question"
        elif first in OPENS_A_STATEMENT or (first not in lexicon.READ_VERBS and HAS_A_VERB.match(self.text)):
            self.mood = "statement"


@lru_cache(maxsize=256)
def read_clauses(question: str, tools: tuple[Tool, ...] = ()) -> tuple[Clause, ...]:
    tokens = tokenize(question, tuple(tool.name for tool in tools))
    actions = set[str]().union(*(tool.actions for tool in tools))
    takers = (tool for tool in tools if tool.takes("text", "title", "code"))
    dictating = set[str]().union(*(tool.actions | tool.verbs | lexicon.NAMING_VERBS for tool in takers))
    clauses, index = [], 0
    while index < len(tokens):
        opening = POLITE.match(question, tokens[index].start)
        start = end = sum(each.start < opening.end() for each in tokens) if opening else index
        is_dictated = False  # The text of a message runs on to the end of the question.
        while (end := end + 1) < len(tokens) and (is_dictated or not _ends_a_clause(tokens, end, actions)):
            is_dictated |= tokens[end].word in lexicon.TEXT_MARKERS and tokens[start].word in dictating
        ending = tokens[end].word if end < len(tokens) else ""
        kept = list(tokens[start:end])
        while kept and not is_dictated and kept[-1].word in (",", ".", "and", "only", "please", "thanks"):
            kept.pop()
        is_a_request = opening and "you" in opening[0].lower()  # "Could you cancel it?" is an order.
        clauses.append(Clause(question, kept, ending == "?" and not is_a_request))
        index = end + (ending not in lexicon.CONDITIONS)
    return tuple(clause for clause in clauses if clause.tokens)


def _ends_a_clause(tokens: Sequence[Token], at: int, actions: set[str]) -> bool:
    word, before = tokens[at].word, tokens[at - 1].word
    ahead = [each for each in tokens[at + 1 : at + 5] if each.word not in ("and", "also", "please", "just")]
    first, second, *_ = *(each.word for each in ahead), "", ""
    if word in lexicon.CONDITIONS:
        return before not in ("check", "see", "me", "know", "out")
    if word not in (",", "and"):
        return word in (".", "?", "!", ";", "then", "but") or (word == "\n" and before not in (":", ","))
    is_a_label = second in (":", "=") or (word == "," and "@" in "".join(each.text for each in ahead[1:2]))
    return first in OPENS_A_CLAUSE | actions and not is_a_label and (ahead[0].text.islower() or first == "i")


@dataclass(eq=False)
class Phrase:
    kind: str  # A token's shape, "name" for capitalised words, "words" for others, "option" or "vague".
    values: list[str]  # More than one for a list.
    first: int  # The indexes of its tokens.
    last: int
    label: Stems  # "order" in "order number 12".
    following: Stems  # "days" in "3 days".
    before: str  # The word just before it.
    lead_in: str  # "from" in "from my account A-1".


def find_phrases(clause: Clause, tool: Tool) -> list[Phrase]:
    tokens, words, filler = clause.tokens, clause.words, lexicon.FILLER
    if tool.has_side_effects:
        filler = lexicon.SMALL_WORDS.union(tool.summary.split(), *(p.lead_ins for p in tool.parameters))
        filler |= lexicon.ABOUT_A_CALL if clause.verb in lexicon.NAMING_VERBS else set()
    options = {stem for p in tool.parameters for key in p.options if key <= clause.stems for stem in key}
    ignores_case = clause.text.isupper() or (clause.text.istitle() and words[0] in lexicon.ASKING)
    kinds = [_kind(t, t is tokens[0] or ignores_case, tool, filler, options) for t in tokens]
    for at, token in enumerate(tokens[1:], start=1):  # "City" is a part of "Mexico City".
        if kinds[at - 1] == "name" and token.word and token.text.lower() != token.text:
            kinds[at] = "name"
        elif (kinds[at - 1], token.word) == ("words", "room"):
            kinds[at] = "words"
    phrases, passed = [], tool.vocabulary | stems(" ".join(lexicon.DETERMINERS))
    runs = groupby(range(len(kinds)), lambda n: kinds[n] if kinds[n] in ("name", "words", "option") else n)
    for first, last in ((run[0], run[-1]) for _, indexes in runs if kinds[(run := list(indexes))[0]]):
        text, lead = clause.source[tokens[first].start : tokens[last].end], tokens[:first][:-5:-1]
        label = next((each.stems for each in lead if each.word not in BETWEEN_LABEL_AND_VALUE), stems(""))
        leads = (t.word for t in lead if t.word in lexicon.PREPOSITIONS or not t.stems or t.stems - passed)
        after, before = content_words("".join(words[last + 1 : last + 2])), lead[0].word if lead else ""
        value = text[1:-1] if kinds[first] == "quoted" else text
        phrases.append(Phrase(kinds[first], [value], first, last, label, after, before, next(leads, "")))
    return _joined(phrases, clause, tool)


def _joined(phrases: list[Phrase], clause: Clause, tool: Tool) -> list[Phrase]:
    """Unless two parameters could share them, "Oslo and Lima" is one list of values."""
    kinds = [each.kind for each in tool.required]
    takes_a_list = len({*kinds}) == len(kinds) or any(each.is_list for each in tool.parameters)
    if tool.takes("place") and len(phrases) == 2 and not {"and", "than", "vs"} & {*clause.words}:
        takes_a_list = False  # "Vancouver, British Columbia" may be one place or two.
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last, between = joined[-1], clause.tokens[joined[-1].last + 1 : phrase.first]
        link = {each.word for each in between if not each.stems & tool.vocabulary} - {"the", last.lead_in}
        if last.kind == phrase.kind and link and link <= {",", "and", "than", "vs"} and takes_a_list:
            last.values, last.last = last.values + phrase.values, phrase.last
        else:
            joined.append(phrase)
    return joined


def _kind(token: Token, ignores_case: bool, tool: Tool, filler: frozenset[str], options: set[str]) -> str:
    if token.kind != "word":  # A sign such as * or > may alter what a change means.
        return "" if token.kind == "mark" and (token.text in ",.:=#()-" or not tool.actions) else token.kind
    if token.stems and token.stems <= options:
        return "option"
    if token.stems <= tool.vocabulary and token.word not in lexicon.NEGATIONS:
        return ""
    if token.text[0].isupper() and not ignores_case and token.word != "i":
        return "name"
    if {*token.word.split("-")} <= filler:
        return ""
    if token.word in lexicon.VAGUE or VAGUE_FORMS.fullmatch(token.text):
        return "vague"
    return "name" if token.text[0].isupper() and not token.stems <= tool.rivals_words else "words"
