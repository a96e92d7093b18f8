"""Which of a text's mentions could be the value of a parameter."""

import re
from collections.abc import Iterator

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.mentions import Mention, mentions
from loopkit.simulator.decide.schema import Parameter
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import stem, stems, with_hints, words

EXACT_KINDS = ("email", "url", "path", "date", "time", "phone", "unit")
WORDY_KINDS = ("quoted", "name", "phrase")
FOLDER = with_hints(stems("folder"))
LIST_GAP = re.compile(r"(?:, ?|,? (?:and|or|&|vs\.?|versus) )(?P<extra>[a-z]+ )?[$€£]?")


class Source:
    """A text as read for one tool, less the mentions that its parameters have used up."""

    def __init__(self, text: str, tool: Tool) -> None:
        self.text, self.tool = text, tool
        self.free = [each for each in mentions(text, tool.own_words) if each.value != tool.name]

    def mentions(self, *kinds: str) -> list[Mention]:
        return [each for each in self.free if each.kind in kinds]

    def use_up(self, used: list[Mention]) -> None:
        starts = {each.start for each in used}
        self.free = [each for each in self.free if each.start not in starts]


def candidates(parameter: Parameter, source: Source) -> list[Mention]:
    if parameter.kind in EXACT_KINDS:
        folders = [each for each in source.free if parameter.kind == "path" and each.after in FOLDER]
        return source.mentions(parameter.kind) or source.mentions("quoted") or folders
    if parameter.kind == "number":
        dates = source.mentions("date") if "year" in parameter.nouns else []
        return dates + source.mentions("number") or source.mentions("spelled")
    if parameter.kind == "id":
        return [each for each in source.free if _could_be_id(each, parameter, source.tool)]
    return with_their_lists(next(filter(None, _names(parameter, source)), []), source)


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
    for each in source.free:
        if groups and _continues(groups[-1][-1], each, source.text):
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def with_their_lists(found: list[Mention], source: Source) -> list[Mention]:
    if len(source.free) < 2:
        return found
    starts = {each.start for each in found}
    return [each for group in lists(source) if any(item.start in starts for item in group) for each in group]


def _continues(last: Mention, mention: Mention, text: str) -> bool:
    gap = LIST_GAP.fullmatch(text, last.end, mention.start)
    if not gap or not (last.kind == mention.kind or {last.kind, mention.kind} <= set(WORDY_KINDS)):
        return False
    if last.kind != mention.kind:  # "Oslo, lima and Accra" is a list, and "Ada, aged 36" is not.
        return not gap["extra"] and (mention.kind != "phrase" or mention.after == "and")
    return mention.kind != "phrase" or gap["extra"] in (None, "in ", "for ")


def _names(parameter: Parameter, source: Source) -> Iterator[list[Mention]]:
    """Each kind of evidence for a name, from the surest down to any word left over."""
    is_open, is_record = parameter.kind == "other", source.tool.is_record
    yield source.mentions("quoted")
    phrases, names = source.mentions("phrase"), source.mentions("name")
    listed = {each.start for group in lists(source) if len(group) > 1 for each in group}
    # Any word has a capital at the start of a sentence, so there it needs more to be a name.
    sure = [each for each in names if each.previous not in ".?!" or " " in each.value or each.start in listed]
    yield sure + (source.mentions("id", "email", "path", "url") if is_open else [])
    yield [each for each in phrases if is_open and each.after in parameter.nouns]
    yield [each for each in phrases if each.previous in lexicon.PREPOSITIONS]
    is_terse, subjects = len(source.text.split()) <= 3, source.tool.own_words | {"", "is", "has"}
    yield [each for each in names if is_terse or is_record or each.after in subjects]
    yield source.mentions("number") if is_open else []
    yield phrases[-1:] if (is_open and not is_record) or is_terse else []


def _could_be_id(mention: Mention, parameter: Parameter, tool: Tool) -> bool:
    labels = {mention.label, stem(mention.prefix)}
    if not labels & parameter.nouns and labels & tool.other_ids:
        return False
    if mention.kind == "number":
        return mention.label in parameter.nouns | tool.nouns or mention.previous == "id"
    if mention.kind == "id" and parameter.id_prefix:
        return stem(mention.prefix) == parameter.id_prefix or mention.previous in parameter.nouns
    is_code = mention.value.isupper() and "id" not in words(parameter.name)
    return mention.kind in ("id", "phone") or (
        " " not in mention.value and (mention.kind == "quoted" or is_code)
    )
