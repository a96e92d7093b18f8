"""Which phrase of a clause is which argument of a tool, and what is then left unexplained."""

import re
from itertools import product
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import Clause, Phrase, find_phrases
from loopkit.simulator.decide.tools import Parameter, Tool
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
SPEAKS_UP = re.compile(r"(?i)(?:[.,;(\n]|\b(?:and|but)) ?(?:then|but|don|do|no|only|hold|wait|actually|if)\b")
NOT_A_MESSAGE = re.compile(r"(?i)^(?:wh|how\b|some|any)|\b(?:if|unless|once|when|until|but)\b|[.!?] | - |\(")
A_STATEMENT = re.compile(r"(?i)(?:the|i|we|it|you|he|she|they|my|y?our|\w+ (?:is|are|was|has|will))\b")
POINTS_AT = re.compile(r"(?:[:=]|called|titled|(?:tool|_\w+) (?:on|with(?: \w+)?|for)) ?$")
LIST_SEPARATOR = re.compile(r", (?:and )?| and (?!.*,)")
UNITS = stems("dollar euro pound cent percent second minute hour day week month year km mile kg times")


def bind(tool: Tool, clause: Clause, is_forced: bool = False) -> tuple[Values, list[Phrase]]:
    """The values that the clause gives, and the phrases that no parameter takes."""
    values, clause = ({}, clause) if is_forced else _take_dictation(tool, clause)
    phrases = find_phrases(clause, tool)
    pairs = product((each for each in tool.parameters if each not in values), phrases)
    scores = {p: _score(tool, *p) for p in pairs if not tool.has_side_effects or _is_sure(*p, clause, tool)}
    # Only a required parameter takes a phrase for the sole reason that nothing else fits.
    scores = {pair: n for pair, n in scores.items() if n >= (is_forced or not pair[0].is_required)}
    taken = []
    while pair := _best_pair(scores, not tool.has_side_effects, is_forced):
        parameter, phrase = pair
        values[parameter] = [_convert(parameter, value) for value in phrase.values]
        taken.append(phrases.pop(phrases.index(phrase)))
        scores = {other: score for other, score in scores.items() if not {*other} & {*pair}}
    takers = [p for p in tool.takes("query", "title") if p.is_required and p not in values]
    is_lost = tool.takes(*(phrase.kind for phrase in phrases))  # Such as a date in the wrong format.
    if len(takers) != 1 or is_lost or is_forced or tool.has_side_effects or not phrases:
        return values, phrases
    text = _remainder(clause, tool, phrases, taken)
    texts = LIST_SEPARATOR.split(text) if tool.is_search and "," in text else [text]
    return (values | {takers[0]: texts}, []) if text else (values, phrases)


def values_in(text: str, tool: Tool, parameter: Parameter) -> list[Any]:
    """From a result or another sentence, where a value needs a plain shape or a label: "customer C-17"."""
    text = re.sub(r"""["{}\[\]]|(?<!\w)'|'(?!\w)""", " ", text)  # JSON then reads as labels and values.
    scores = {}
    for phrase in find_phrases(Clause(text, tokenize(text)), tool):
        is_plain, value = phrase.kind == parameter.kind.replace("place", "name") != "number", phrase.values[0]
        may_be_a_word = tool.has_side_effects or (phrase.first == 0 and text.strip(" .") != value)
        is_plain &= not (value[:1].isdigit() if phrase.kind in lexicon.UNMISTAKABLE else may_be_a_word)
        is_labelled = phrase.label and phrase.label <= parameter.labels | {"id"}
        if is_plain or (is_labelled and phrase.kind in ("number", "id", "name", "quoted")):
            scores[phrase] = _score(tool, parameter, phrase)
    best = [each for each in scores if scores[each] >= (1 if tool.actions else max(1, *scores.values()))]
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
    kind = "other" if parameter.kind == "title" and tool.has_side_effects else parameter.kind
    fits, is_named = FITS.get(kind, kind).split(), kind in ("place", "person")
    near = phrase.label | phrase.following if phrase.kind in ("number", "words") else phrase.label
    is_labelled = bool(near & parameter.labels or (phrase.kind == "number" and near & parameter.described))
    if phrase.kind not in fits or any(_convert(parameter, value) is None for value in phrase.values):
        return -1
    if parameter.kind == "id":
        prefix = re.sub(r"[-_]?\d.*", "", phrase.values[0]).lower()
        is_labelled &= phrase.before != "of"  # The driver of V-9 has another id.
        is_labelled |= prefix == parameter.id_prefix != "" or bool(stems(prefix) & parameter.labels)
    leads = phrase.lead_in in parameter.lead_ins
    has_a_noun = phrase.before not in lexicon.FILLER - {"id", "number"} and not phrase.before.endswith("ed")
    is_foreign = bool(phrase.label - tool.vocabulary or phrase.label & tool.rivals_words)
    doubts = [
        kind == "id" and (parameter.id_prefix or (has_a_noun and is_foreign)),  # Another thing's id.
        is_named and phrase.before == "of" and is_foreign,  # The capital of Peru.
        phrase.kind == "words"
        and phrase.before in lexicon.QUESTION_WORDS | lexicon.SUBJECTS - {"this"},  # A verb.
        is_named and phrase.kind == "words" and phrase.before in lexicon.DETERMINERS,  # My home town.
        is_named and phrase.kind == "words" and phrase.first > 1 and not leads,  # What is air made of?
        kind == "place" and leads and phrase.following - tool.vocabulary,  # In San francisco.
        phrase.kind == "number" and (kind == "other" or (near & UNITS and parameter.described & UNITS)),
        kind == "other" and phrase.kind == "name" and "".join(phrase.values[1:]).istitle(),  # War and Peace.
        {phrase.lead_in, *parameter.lead_ins} >= {"from", "to"} and not leads,
    ]
    has_its_shape = phrase.kind == fits[0] or bool(parameter.pattern and phrase.kind == "id")
    return -1 if any(doubts) and not is_labelled else 4 * is_labelled + 2 * leads + has_its_shape


def _is_sure(parameter: Parameter, phrase: Phrase, clause: Clause, tool: Tool) -> bool:
    """For a change, a value is pointed at, or has a form of its own and stands where such a value belongs."""
    kind, before, is_led = phrase.kind, phrase.before, phrase.lead_in in parameter.lead_ins
    goes_on = phrase.following & tool.named or {"me", "it", "him"} & {*clause.words[phrase.last + 1 :][:1]}
    if kind in ("name", "words") and (phrase.values[1:] or goes_on):
        return False  # "Salt and pepper" may be one thing or two, and "Call me" is more than "Call".
    if kind == "option" or POINTS_AT.search(clause.source[: clause.tokens[phrase.first].start]):
        return is_led or phrase.lead_in != "from"
    is_labelled = bool(stems(before) & parameter.labels)
    if not (is_led or is_labelled) and phrase.lead_in in lexicon.PREPOSITIONS - {"to", "for", "on", "of"}:
        return False  # "By 2" and "from 21" do not give the new value.
    if parameter.kind == "number":  # In "Pay bill 4471" and "Pay 2 bills", it belongs to the noun.
        nouns = stems(before * (phrase.first > 1)) | phrase.following - parameter.labels - parameter.described
        return is_labelled or not (nouns & tool.named or clause.words[1] in ("to", "on"))
    noun = stems(" ".join(clause.words[: phrase.first][-3:]) * (before in lexicon.PREPOSITIONS - {"to"}))
    if noun & parameter.labels or phrase.following & tool.named or before in lexicon.DETERMINERS:
        return False  # "The order for C-1" and "a Queen song" only describe the thing.
    is_an_entry = clause.verb == "add" and phrase.first == 1 and "list" in clause.words
    if kind == "words":  # They too may describe it, as in "Remove duplicates".
        return is_an_entry or (is_led and {"from", "to"} <= {*clause.words}) or "-" in phrase.values[0]
    if kind == "name" and parameter.kind in ("other", "title"):
        return is_an_entry or is_led or is_labelled or bool(parameter.pattern)
    return kind == "quoted" or parameter.kind == "id" or (kind != "number" and parameter.kind != "title")


def _best_pair(scores: Scores, takes_in_order: bool, is_forced: bool) -> tuple[Parameter, Phrase] | None:
    """One that beats every other use of its parameter and phrase; else the first, as for two coordinates."""
    ranked = sorted(scores, key=lambda pair: -scores[pair])
    for pair in ranked:
        if all(scores[other] < scores[pair] for other in scores if other != pair and {*other} & {*pair}):
            return pair
    pairs = [pair for pair in ranked if is_forced or (pair[0].is_required and pair[1].kind != "words")]
    is_even = len({pair[0] for pair in pairs}) == len({pair[1] for pair in pairs}) > 1
    return pairs[0] if pairs and takes_in_order and (is_even or is_forced) else None


def _take_dictation(tool: Tool, clause: Clause) -> tuple[Values, Clause]:
    """The text after "saying" or a colon is one value, unless a part of it may be meant for the model."""
    takers = tool.takes("text", "code") or tool.takes("title", "query")
    markers = {"to"} if clause.verb == "remind" else lexicon.TEXT_MARKERS if tool.takes("text") else {":"}
    tokens, words = clause.tokens, clause.words
    start = next((n for n in range(2, len(words)) if words[n - 1] in markers and words[n] not in markers), 0)
    if len(takers) != 1 or not start or tokens[start].kind == "quoted":
        return {}, clause
    end = len(words) - 2 * bool("to" in markers and words[-2] in ("at", "on") and tool.takes(tokens[-1].kind))
    text = clause.source[tokens[start].start : tokens[end - 1].end]
    is_unclear = words[start - 1] == "that" and not A_STATEMENT.match(text)  # A note that explains why.
    is_unclear |= any(option <= stems(text) for each in tool.parameters for option in each.options)
    is_unclear |= bool(words[start - 1] != ":" and NOT_A_MESSAGE.search(text))
    if is_unclear or not text or (SPEAKS_UP.search(text) and not tool.is_search):
        return {}, clause
    rest = Clause(clause.source, [t for t in (*tokens[:start], *tokens[end:]) if t.word not in markers])
    return {takers[0]: LIST_SEPARATOR.split(text) if tool.is_search else [text]}, rest


def _remainder(clause: Clause, tool: Tool, phrases: list[Phrase], taken: list[Phrase]) -> str:
    """For a lookup, what stands between the tool's words and the other values may be one query or title."""
    first, last, words = phrases[0].first, phrases[-1].last, clause.words
    first = next((at + 1 for at in range(first) if words[at] in ("for", "about", "called", "titled")), first)
    while last + 1 < len(words) and words[last + 1] not in lexicon.FILLER | {",", ""}:
        last += 1
    first += words[first] == "the" and clause.tokens[first].text.islower()
    is_too_much = any(first <= each.first <= last for each in taken) or (first == 1 and "my" in words[:last])
    is_too_much |= not tool.is_search and (phrases[0].kind == "vague" or words[first - 1] in ("a", "an"))
    return "" if is_too_much else clause.source[clause.tokens[first].start : clause.tokens[last].end]
