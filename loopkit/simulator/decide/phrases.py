"""The stretches of a clause that could be values: whatever is neither grammar nor the tool's own words."""

import re
from dataclasses import dataclass
from itertools import groupby

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import Clause
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import Stems, Token, stems

BETWEEN_LABEL_AND_VALUE = frozenset({":", "=", "#", "is", "are", "id", "number", "of", "the", "to"})
LEAD_INS = lexicon.PREPOSITIONS | {"replace"}
VAGUE_FORMS = re.compile(r"(?:every|any|some|no)(?:body|one|thing|where)|[a-z]{3,}(?:est|ly)|[A-Z]\w{5,}ed")
MAY_BE_LONGER = ("name", "words", "option")
NEVER_A_VALUE = lexicon.VAGUE | lexicon.NEGATIONS | lexicon.HEDGES | lexicon.CONDITIONS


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


def find_phrases(clause: Clause, tool: Tool, filler: frozenset[str]) -> list[Phrase]:
    tokens, words = clause.tokens, clause.words
    options = {stem for p in tool.parameters for key in p.options if key <= clause.stems for stem in key}
    kinds = [_kind(t, t is tokens[0] or clause.text.isupper(), tool, filler, options) for t in tokens]
    for at in range(1, len(tokens)):
        before, after = kinds[at - 1], "".join(kinds[at + 1 : at + 2])
        is_in_a_name = before == "name" and tokens[at].stems and not tokens[at].text.islower()
        if is_in_a_name or (words[at] in lexicon.NAME_PARTICLES and before == after) or words[at] == "room":
            kinds[at] = before if before in ("name", "words") else kinds[at]  # Mexico City, living room
        is_plural = words[at].endswith("s") and any(tokens[at].stems & p.labels for p in tool.parameters)
        if before == "words" and is_plural and not kinds[at] and tool.has_side_effects:
            kinds[at - 1] = "vague"  # "The stale branches" names no branch.
    phrases, passed_over = [], tool.vocabulary | stems(" ".join(lexicon.DETERMINERS))
    runs = groupby(range(len(tokens)), lambda at: kinds[at] if kinds[at] in MAY_BE_LONGER else at)
    for first, last in ((run[0], run[-1]) for _, indexes in runs if kinds[(run := list(indexes))[0]]):
        text, lead = clause.source[tokens[first].start : tokens[last].end], tokens[:first][:-5:-1]
        label = next((each.stems for each in lead if each.word not in BETWEEN_LABEL_AND_VALUE), stems(""))
        leads = (t.word for t in lead if t.word in LEAD_INS or not t.stems or not t.stems <= passed_over)
        around = stems("".join(words[last + 1 : last + 2])), lead[0].word if lead else "", next(leads, "")
        value = text[1:-1] if kinds[first] == "quoted" else text
        phrases.append(Phrase(kinds[first], [value], first, last, label, *around))
    return _joined(phrases, clause, tool)


def _joined(phrases: list[Phrase], clause: Clause, tool: Tool) -> list[Phrase]:
    """Unless two parameters could share them, "Oslo and Lima" is a list and "Lord of the Rings" one name."""
    kinds = [each.kind for each in tool.required]
    takes_a_list = len({*kinds}) == len(kinds) or any(each.is_list for each in tool.parameters)
    if tool.takes("place") and len(phrases) == 2 and not {"and", "than", "vs"} & {*clause.words}:
        takes_a_list = False  # "Vancouver, British Columbia" may be one place or two.
    has_one_name = sum(kind in ("place", "person", "title", "other") for kind in kinds) <= 1
    joined = phrases[:1]
    for phrase in phrases[1:]:
        last, value = joined[-1], phrase.values[0]
        between = clause.tokens[last.last + 1 : phrase.first]
        link = {each.word for each in between if not each.stems & tool.vocabulary} - {"the", last.lead_in}
        is_a_region = value.lower() in lexicon.REGIONS or re.fullmatch(r"[A-Z]\.?[A-Z]\.?", value)
        is_a_city = link == {","} and is_a_region and last.values[-1].lower() not in lexicon.REGIONS
        is_one = is_a_city or [each.word for each in between] in (["of"], ["of", "the"])
        if last.kind == phrase.kind in ("name", "words") and is_one and has_one_name:
            last.values[-1] += clause.source[clause.tokens[last.last].end : clause.tokens[phrase.last].end]
        elif last.kind == phrase.kind and link and link <= {",", "and", "than", "vs"} and takes_a_list:
            last.values.append(value)
        else:
            joined.append(phrase)
        joined[-1].last = phrase.last
    return joined


def _kind(token: Token, ignores_case: bool, tool: Tool, filler: frozenset[str], options: set[str]) -> str:
    if token.kind != "word":
        return "" if token.kind == "mark" else token.kind
    if token.stems and token.stems <= options:
        return "option"
    if token.stems <= tool.vocabulary and token.word not in lexicon.NEGATIONS:
        return ""
    if token.text[0].isupper() and not ignores_case and token.word != "i":
        return "name"
    if {*token.word.split("-")} <= filler or (token.word == "new" and tool.has_side_effects):
        return ""
    if token.word in NEVER_A_VALUE or VAGUE_FORMS.fullmatch(token.text):
        return "vague"
    return "name" if token.text[0].isupper() and not token.stems <= tool.rivals_words else "words"
