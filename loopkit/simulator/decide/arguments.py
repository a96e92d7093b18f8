"""Which phrase of a clause is which argument of a tool, and what is then left unexplained."""

import re
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import TEXT_MARKERS, Clause
from loopkit.simulator.decide.phrases import Phrase, find_phrases
from loopkit.simulator.decide.schema import Parameter
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import stems, to_number, tokenize

Values = dict[Parameter, list[Any]]  # Several values for one parameter mean several calls.
Scores = dict[tuple[Parameter, Phrase], int]
# The kinds of phrase that may fit a kind of parameter. The first plainly does, as does the kind itself.
FITS = {
    "id": "id number quoted",
    "path": "path quoted words",
    "phone": "phone id number",
    "place": "name words quoted path",
    "person": "name words quoted id",
    "other": "- name words quoted id path number email url date time phone",
} | dict.fromkeys(("text", "title", "query", "code", "expression"), "quoted")
DOUBTFUL_TEXT = re.compile(r"(?i)\b(?:if|unless|once|when|until|but (?:don|do not)|and then)\b")
RELATIVE = re.compile(r"(?!this|his|its)[a-z]+s|will|would|can")
LIST_SEPARATOR = re.compile(r", (?:and )?| and (?!.*,)")
UNITS = stems(lexicon.UNITS)


def bind(tool: Tool, clause: Clause, is_forced: bool = False) -> tuple[Values, list[Phrase]]:
    """The values that the clause gives, and the phrases that no parameter takes."""
    values, clause = ({}, clause) if is_forced else _take_dictation(tool, clause)
    is_strict = tool.has_side_effects and not is_forced
    phrases = find_phrases(clause, tool, lexicon.SMALL_WORDS if is_strict else lexicon.FILLER | {"record"})
    open_ = [each for each in tool.parameters if each not in values]
    scores = {(each, phrase): _score(tool, each, phrase) for each in open_ for phrase in phrases}
    # Only a required parameter takes a phrase for the sole reason that nothing else fits.
    scores = {pair: n for pair, n in scores.items() if n >= (is_forced or not pair[0].is_required)}
    used: set[int] = set()
    while pair := _clear_winner(scores) or (not is_strict and _first_in_order(scores, is_forced)):
        parameter, phrase = pair
        values[parameter] = [_convert(parameter, value) for value in phrase.values]
        phrases.remove(phrase)
        used |= {*range(phrase.first, phrase.last + 1)}
        scores = {other: score for other, score in scores.items() if not {*other} & {*pair}}
    takers = [p for p in tool.takes("query", "title", "text") if p.is_required and p not in values]
    is_lost = tool.takes(*(phrase.kind for phrase in phrases))  # Such as a date in the wrong format.
    if len(takers) != 1 or is_lost or is_forced or not phrases:
        return values, phrases
    text = _remainder(clause, phrases, used, takers[0].kind, is_strict)
    texts = LIST_SEPARATOR.split(text) if tool.is_search and "," in text else [text]
    return (values | {takers[0]: texts}, []) if text else (values, phrases)


def values_in(text: str, tool: Tool, parameter: Parameter) -> list[Any]:
    """From a result or another sentence, where a value needs a plain shape or a label: "customer C-17"."""
    text = re.sub(r"""["{}\[\]]|(?<!\w)'|'(?!\w)""", " ", text)  # JSON then reads as labels and values.
    scores = {}
    for phrase in find_phrases(Clause(text, tokenize(text)), tool, lexicon.FILLER):
        is_plain = phrase.kind == parameter.kind.replace("place", "name") != "number"
        is_labelled = phrase.label and phrase.label <= parameter.labels | {"id"}
        if is_plain or (is_labelled and phrase.kind in ("number", "id", "name", "quoted")):
            scores[phrase] = _score(tool, parameter, phrase)
    best = [phrase for phrase, score in scores.items() if score == max(1, *scores.values())]
    return list(dict.fromkeys(_convert(parameter, value) for phrase in best for value in phrase.values))


def _convert(parameter: Parameter, text: str) -> Any:
    """The text as a value of this parameter; None if it cannot be one."""
    if parameter.kind == "option":
        return parameter.options.get(stems(text))
    if parameter.kind == "number":
        return number if isinstance(number := to_number(text), int) or parameter.type == "number" else None
    return text.removeprefix("#" * (parameter.kind == "id")) if re.search(parameter.pattern, text) else None


def _score(tool: Tool, parameter: Parameter, phrase: Phrase) -> int:
    """How plainly the phrase is meant for the parameter: by label, preposition and shape. -1 rules it out."""
    fits = FITS.get(parameter.kind, parameter.kind).split()
    near = phrase.label | phrase.following if phrase.kind in ("number", "words") else phrase.label
    is_labelled = bool(near & parameter.labels or (phrase.kind == "number" and near & parameter.described))
    if phrase.kind not in fits or any(_convert(parameter, value) is None for value in phrase.values):
        return -1
    if phrase.kind == "number" and phrase.before == "by" and tool.has_side_effects:
        return -1  # "By 2" is a difference, and the tool may want the new total.
    if parameter.kind == "id":
        prefix = re.sub(r"[-_]?\d.*", "", phrase.values[0]).lower()
        is_labelled &= phrase.before != "of"  # The driver of V-9 has another id.
        is_labelled |= prefix == parameter.id_prefix != "" or bool(stems(prefix) & parameter.labels)
    leads = phrase.lead_in in parameter.lead_ins
    has_a_noun = phrase.before not in lexicon.FILLER - {"id", "number"} and not phrase.before.endswith("ed")
    is_foreign = bool(phrase.label - tool.vocabulary or phrase.label & tool.rivals_words)
    kind, is_named = parameter.kind, parameter.kind in ("place", "person")
    doubts = [
        kind == "id" and (parameter.id_prefix or (has_a_noun and is_foreign)),  # Another thing's id.
        is_named and phrase.before == "of" and is_foreign,  # The capital of Peru.
        is_named and phrase.kind == "words" and phrase.before in lexicon.DETERMINERS,  # My home town.
        phrase.kind == "words" and phrase.before in ("i", "we", "you"),  # A verb.
        is_named and phrase.kind == "words" and phrase.first > 2 and not leads,  # What is air made of?
        phrase.kind == "number" and (kind == "other" or (near & UNITS and parameter.described & UNITS)),
        kind == "path" and phrase.kind == "words" and tool.has_side_effects,
        {phrase.lead_in, *parameter.lead_ins} >= {"from", "to"} and not leads,
    ]
    has_its_shape = phrase.kind == fits[0] or bool(parameter.pattern and phrase.kind == "id")
    return -1 if any(doubts) and not is_labelled else 4 * is_labelled + 2 * leads + has_its_shape


def _clear_winner(scores: Scores) -> tuple[Parameter, Phrase] | None:
    """A pair that beats every other use of its parameter and of its phrase."""
    for pair in sorted(scores, key=lambda pair: -scores[pair]):
        if all(scores[other] < scores[pair] for other in scores if other != pair and {*other} & {*pair}):
            return pair
    return None


def _first_in_order(scores: Scores, is_forced: bool) -> tuple[Parameter, Phrase] | None:
    """As many values as parameters, such as a latitude and a longitude, are taken in order."""
    pairs = [pair for pair in scores if is_forced or (pair[0].is_required and pair[1].kind != "words")]
    is_even = len({pair[0] for pair in pairs}) == len({pair[1] for pair in pairs}) > 1
    return max(pairs, key=scores.__getitem__) if pairs and (is_even or is_forced) else None


def _take_dictation(tool: Tool, clause: Clause) -> tuple[Values, Clause]:
    """The text after "saying" or a colon is one value, whatever words it holds."""
    takers = tool.takes("text", "code") or tool.takes("title", "query")
    markers = TEXT_MARKERS if takers and takers[0].kind == "text" else {":"}
    for at, token in enumerate(clause.tokens[2:] if len(takers) == 1 else (), start=2):
        if (marker := clause.words[at - 1]) in markers and token.word not in markers:
            text = clause.source[token.start : clause.tokens[-1].end]
            is_relative = marker == "that" and RELATIVE.fullmatch(token.text)  # A note that explains why.
            if token.kind == "quoted" or is_relative or (marker != ":" and DOUBTFUL_TEXT.search(text)):
                break
            head = Clause(clause.source, [each for each in clause.tokens[:at] if each.word not in markers])
            return {takers[0]: LIST_SEPARATOR.split(text) if tool.is_search else [text]}, head
    return {}, clause


def _remainder(clause: Clause, phrases: list[Phrase], used: set[int], kind: str, is_strict: bool) -> str:
    """What stands between the tool's words and the other values may be one query or one title."""
    first, last, words = phrases[0].first, phrases[-1].last, clause.words
    markers = [at for at in range(first) if words[at] in ("to", "for", "about", "called", "titled", "on")]
    if markers and not used & {*range(markers[-1], first)}:
        first = markers[-1] + 1 + (words[markers[-1] + 1] == "the")
    elif kind == "text":
        first = 1
    while last + 1 < len(words) and last + 1 not in used and words[last + 1] not in lexicon.FILLER | {","}:
        last += 1
    is_a_reminder = words[first - 1] == "to" and stems("remind") <= clause.stems
    doubts = [
        used & {*range(first, last)} or (first == 1 and "my" in words[:last]),  # More than the value.
        kind != "query" and (phrases[0].kind == "vague" or words[first - 1] in ("a", "an", "some")),
        kind == "text" and is_strict and not is_a_reminder,  # A message is never composed.
    ]
    return "" if any(doubts) else clause.source[clause.tokens[first].start : clause.tokens[last].end]
