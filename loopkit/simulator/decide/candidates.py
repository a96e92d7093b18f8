"""Which of a text's mentions could be the value of a parameter."""

import re
from dataclasses import dataclass

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.mentions import Mention, mentions
from loopkit.simulator.decide.tools import Parameter, Tool
from loopkit.simulator.decide.words import stem, with_hints, words

EXACT_KINDS = ("email", "url", "path", "date", "time", "phone", "unit")
WORDY_KINDS = ("quoted", "name", "phrase")
LIST_GAP = re.compile(r"(?:, ?|,? (?:and|or|&|vs\.?|versus) )(?P<extra>[a-z]+ )?[$€£]?")


@dataclass(frozen=True)
class Source:
    """A text, as read for one tool."""

    text: str
    tool: Tool
    taken: frozenset[int] = frozenset()  # Where the mentions start that other parameters have used.

    def mentions(self, *kinds: str) -> list[Mention]:
        found = mentions(self.text, self.tool.own_words)
        return [each for each in found if each.start not in self.taken and (not kinds or each.kind in kinds)]


def candidates(parameter: Parameter, source: Source) -> list[Mention]:
    if parameter.kind in EXACT_KINDS:
        return source.mentions(parameter.kind) or source.mentions("quoted")
    if parameter.kind == "number":
        dates = source.mentions("date") if "year" in parameter.nouns else []
        return dates + source.mentions("number") or source.mentions("spelled")
    if parameter.kind == "id":
        return [each for each in source.mentions() if _could_be_id(each, parameter, source.tool)]
    return _names(parameter, source)


def labelled(parameter: Parameter, source: Source) -> list[Mention]:
    """The candidates that stand beside the parameter's own name: "customer C-17", "3 days", "note-004"."""
    labels = with_hints(parameter.nouns)
    pool = source.mentions(*WORDY_KINDS) if source.tool.is_record and parameter.kind == "other" else None
    return [
        each
        for each in pool or candidates(parameter, source)
        if each.label in labels
        or (parameter.kind == "number" and each.after in labels)
        or (parameter.kind == "id" and stem(each.prefix) in (*parameter.nouns, parameter.id_prefix or None))
    ]


def led_in(parameter: Parameter, source: Source) -> list[Mention]:
    """The candidates marked by a preposition or a sign: "to Lima" for a destination, "$40" for an amount."""
    if len(source.tool.parameters) == 1 and not source.tool.parameters[0].fields:
        return []
    lead_ins = " ".join(lexicon.LEAD_INS.get(word, "") for word in words(parameter.name)[:1]).split()
    return [each for each in candidates(parameter, source) if each.previous in lead_ins]


def lists(source: Source) -> list[list[Mention]]:
    """All the mentions, grouped so that "Oslo, Lima and Accra" is one group."""
    groups: list[list[Mention]] = []
    for each in source.mentions():
        if groups and _continues(groups[-1][-1], each, source.text):
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def with_their_lists(found: list[Mention], source: Source) -> list[Mention]:
    starts = {each.start for each in found}
    return [each for group in lists(source) if any(item.start in starts for item in group) for each in group]


def _continues(last: Mention, mention: Mention, text: str) -> bool:
    gap = LIST_GAP.fullmatch(text, last.end, mention.start)
    if not gap or not (last.kind == mention.kind or {last.kind, mention.kind} <= set(WORDY_KINDS)):
        return False
    if last.kind != mention.kind:  # "Oslo, lima and Accra" is a list, and "Ada, aged 36" is not.
        return not gap["extra"] and (mention.kind != "phrase" or mention.after == "and")
    return mention.kind != "phrase" or gap["extra"] in (None, "in ", "for ")


def _names(parameter: Parameter, source: Source) -> list[Mention]:
    """The surest kind of evidence that the text offers, down to any word left over."""
    is_open, is_terse = parameter.kind == "other", len(source.text.split()) <= 3
    subjects = source.tool.own_words | {"", "is", "has"}
    phrases, names = source.mentions("phrase"), source.mentions("name")
    listed = {each.start for group in lists(source) if len(group) > 1 for each in group}
    # Any word has a capital at the start of a sentence, so there it needs more to be a name.
    sure = [each for each in names if each.previous not in ".?!" or " " in each.value or each.start in listed]
    tiers = [
        source.mentions("quoted"),
        sure + (source.mentions("id", "email", "path", "url") if is_open else []),
        [each for each in phrases if each.label in with_hints(parameter.nouns)],
        [each for each in phrases if each.previous in lexicon.PREPOSITIONS],
        [each for each in names if is_terse or source.tool.is_record or each.after in subjects],
        source.mentions("number") if is_open else [],
        phrases[-1:] if (is_open and not source.tool.is_record) or is_terse else [],
    ]
    return with_their_lists(next(filter(None, tiers), []), source)


def _could_be_id(mention: Mention, parameter: Parameter, tool: Tool) -> bool:
    labels = {mention.label, stem(mention.prefix)}
    if not labels & parameter.nouns and labels & tool.other_ids:
        return False
    if mention.kind == "number":
        return mention.label in parameter.nouns | tool.nouns or mention.previous == "id"
    if mention.kind == "id" and parameter.id_prefix:
        return stem(mention.prefix) == parameter.id_prefix or mention.before[:1] == tuple(parameter.nouns)
    if mention.previous in ("for", "of") and parameter.nouns & set(mention.before[1:2]) and tool.other_ids:
        # "The depot for A-104" is not depot A-104.
        return any(noun.startswith(mention.prefix) for noun in parameter.nouns)
    is_code = mention.value.isupper() and "id" not in words(parameter.name)
    return mention.kind in ("id", "phone") or (
        " " not in mention.value and (mention.kind == "quoted" or is_code)
    )
