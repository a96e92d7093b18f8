"""Filling a tool's arguments with values that a text spells out."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import find_expression
from loopkit.simulator.decide.mentions import Mention, mentions
from loopkit.simulator.decide.tools import Parameter, Tool
from loopkit.simulator.decide.words import content_words, sentences, stem, stems, with_hints, words
from loopkit.simulator.wire import Json

UNKNOWN = "<UNKNOWN>"  # What the real model writes when it is forced to fill a blank.
DICTATION = re.compile(
    r":\s+|,? (?:saying|that says|to say|telling \w+|(?<=note )that|(?<=down )that) (?:that )?"
)
LIST_GAP = re.compile(r"(?:, ?|,? (?:and|or|&|vs\.?|versus) )(?:[a-z]+ )?[$€£]?")
LIST_SEPARATOR = re.compile(r"[,;]\s*(?:and |or )?| and |\n(?:[-*] |\d+[.)] )?")
TOPIC_LEAD_IN = re.compile(r"\b(?:about|for|on|regarding|mentions?|mentioning) ")
EXACT_KINDS = ("email", "url", "path", "date", "time", "phone")
WORDY = ("quoted", "name", "phrase")


@dataclass(frozen=True)
class Source:
    """A text, as read for one tool."""

    text: str
    tool: Tool
    labels: frozenset[str] = frozenset()  # What other tools call their ids.

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return mentions(self.text, self.tool.cues.union(*(each.nouns for each in self.tool.parameters)))


def fill(source: Source, as_record: bool = False) -> list[Json]:
    """One input for each entity that the text lists. What the text does not give is left out."""
    columns = _columns(source.tool.parameters, source, as_record)
    count = 1 if as_record else max(map(len, columns.values()), default=1)
    return [
        {name: values[min(row, len(values) - 1)] for name, values in columns.items()} for row in range(count)
    ]


def missing(tool: Tool, arguments: Json) -> list[Parameter]:
    return [each for each in tool.parameters if each.required and each.name not in arguments]


def with_blanks(parameters: tuple[Parameter, ...], arguments: Json) -> Json:
    wanted = [each for each in parameters if each.required or each.name in arguments]
    return {each.name: arguments[each.name] if each.name in arguments else _blank(each) for each in wanted}


def convert(parameter: Parameter, value: str) -> Any:
    """The value in the parameter's type; None if it is not of that type."""
    if parameter.type not in ("integer", "number"):
        return value
    digits = re.match(r"-?\d{1,30}(\.\d{1,30})?(?!\d)", value.replace(",", "").strip())
    if not digits:
        return None
    number = float(digits[0])
    return number if digits[1] and parameter.type == "number" else int(digits[0].partition(".")[0])


def labelled(parameter: Parameter, source: Source) -> list[Mention]:
    """The candidates that the text introduces by the parameter's own name: "customer C-17", "3 days"."""
    labels = with_hints(parameter.nouns)
    return [
        mention
        for mention in candidates(parameter, source)
        if _label(mention) in labels
        or (parameter.kind == "number" and mention.after in labels)
        or (parameter.kind == "id" and _prefix(mention) in parameter.nouns | {parameter.id_prefix or "-"})
    ]


def candidates(parameter: Parameter, source: Source) -> list[Mention]:
    found = source.mentions
    if parameter.kind in EXACT_KINDS:
        exact = [each for each in found if each.kind == parameter.kind]
        return exact or [each for each in found if each.kind == "quoted"]
    if parameter.kind == "number":
        digits = [each for each in found if each.kind == "number"]
        return digits or [each for each in found if each.kind == "spelled"]
    if parameter.kind == "id":
        return [each for each in found if _could_be_id(each, parameter, source)]
    named = [each for each in found if each.kind in ("quoted", "name")]
    if parameter.kind == "other":
        named = [each for each in found if each.kind in ("quoted", "name", "id", "email", "path", "url")]
    named = [each for each in named if each.kind == "quoted"] or _without_openers(named, found, source)
    phrases = [each for each in found if each.kind == "phrase"]
    named += [each for each in phrases if _label(each) in parameter.nouns and not named]
    starts = named or [each for each in phrases if _introduced(each, source)]
    if not starts and (parameter.kind == "other" or len(source.text.split()) <= 3):
        starts = [each for each in found if each.kind == "number"] or phrases[-1:]
        starts = next(
            (group for each in phrases if starts[0] in (group := _listed(each, found, source))), starts
        )
    return _with_lists(starts, found, source)


def _columns(parameters: tuple[Parameter, ...], source: Source, as_record: bool) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for parameter in parameters:
        for reader in READERS:
            if values := reader(parameter, source, as_record):
                columns[parameter.name] = values
                break
    left = [each for each in parameters if each.name not in columns and _takes_a_mention(each)]
    taken = {str(value).lower() for values in columns.values() for value in values}
    used: set[Mention] = set()
    for finder in (labelled, _led_in, candidates):
        for parameter in left:
            is_guess = finder is candidates and not parameter.required and parameter.kind not in EXACT_KINDS
            if parameter.name in columns or (is_guess and not (as_record and parameter.kind == "person")):
                continue
            free = [
                each
                for each in candidates(parameter, source)
                if each not in used and each.value.lower() not in taken
            ]
            if found := [each for each in finder(parameter, source) if each in free]:
                rivals = [
                    each
                    for each in left
                    if each.name not in columns and each.kind == parameter.kind and each.required
                ]
                if len(rivals) > 1 and not parameter.is_list:
                    chosen = found[:1]
                elif sum(each.required for each in parameters) <= 1 and parameter.required and not as_record:
                    chosen = [each for each in _with_lists(found, source.mentions, source) if each in free]
                else:
                    chosen = _listed(found[0], tuple(free), source)
                    if parameter.is_list:
                        chosen = found if parameter.kind in ("number", *EXACT_KINDS) else chosen
                    elif as_record:
                        chosen = chosen[:1]
                used.update(chosen)
                values = [value for each in chosen if (value := convert(parameter, each.value)) is not None]
                if parameter.kind != "number":
                    values = list(dict.fromkeys(values))
                if values:
                    columns[parameter.name] = values
    return {
        each.name: [columns[each.name]] if each.is_list else columns[each.name]
        for each in parameters
        if each.name in columns
    }


def _takes_a_mention(parameter: Parameter) -> bool:
    is_plain = parameter.type in ("string", "integer", "number") and not parameter.options
    return is_plain and parameter.kind not in ("text", "query", "expression")


def _read_options(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    if not parameter.options:
        return []
    said = with_hints(stems(source.text)) | set(re.findall(r"\d+", source.text))
    hinted = [each for each in parameter.options if with_hints(stems(str(each))) & said]
    named = [each for each in parameter.options if (stems(str(each)) or {str(each)}) <= said]
    named.sort(key=lambda option: source.text.lower().find(str(option).lower()))
    return named if parameter.is_list or len(source.tool.parameters) == 1 else (named or hinted)[:1]


def _read_flag(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    if parameter.type != "boolean":
        return []
    said = words(source.text)
    for index, word in enumerate(said):
        if stem(word) in parameter.nouns:
            denied = lexicon.NEGATIONS.intersection(said[max(index - 4, 0) : index])
            return [not denied and said[index + 1 : index + 2] not in (["false"], ["no"])]
    return [False] if parameter.required else []


def _read_object(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    columns = _columns(parameter.fields, source, as_record=True) if parameter.fields else {}
    return (
        [with_blanks(parameter.fields, {name: values[0] for name, values in columns.items()})]
        if columns
        else []
    )


def _read_assignment(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    """`city = Oslo`, or a field of a result such as `Title: Emma, Pages: 474`."""
    if parameter.fields or parameter.options or not ("=" in source.text or ":" in source.text):
        return []
    name = re.escape(parameter.name[:64]).replace("_", "[_ ]")
    sign = "=" if parameter.kind in ("text", "query") and not as_record else "[=:]"
    pattern = (
        rf"""(?i)\b{name} ?{sign} ?(?:"([^"]*)"|'([^']*)'|([^,;\n}}\]]+?)(?=[,;\n}}\]]|\.?$|\. | and ))"""
    )
    matches = list(re.finditer(pattern, source.text))
    if (
        not matches
        or LIST_GAP.match(source.text, matches[0].end())
        and len(re.findall("[=:]", source.text)) == 1
    ):
        return []  # A list of values is read as mentions.
    values = [convert(parameter, match[match.lastindex or 0].strip()) for match in matches]
    return [value for value in values if value is not None]


def _read_expression(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    expression = find_expression(source.text) if parameter.kind == "expression" else ""
    return [expression] if expression else []


def _read_query(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    if parameter.kind != "query":
        return []
    if quoted := [each.value for each in source.mentions if each.kind == "quoted"]:
        return quoted
    text = re.split(r":\s", source.text, maxsplit=1)[-1]
    lead_in = TOPIC_LEAD_IN.search(text)
    if lead_in and not _topic(text[: lead_in.start()], source.tool) or lead_in and lead_in[0] == "about ":
        text = text[lead_in.end() :] if _topic(text[lead_in.end() :], source.tool) else text
    return list(
        dict.fromkeys(filter(None, (_topic(item, source.tool) for item in LIST_SEPARATOR.split(text))))
    )


def _topic(text: str, tool: Tool) -> str:
    """The text from its first telling word to its last."""
    asking = tool.cues | lexicon.ASKING_WORDS
    tokens = [token.strip(".,?!;:\"'()") for token in text.split()]
    telling = [
        index
        for index, token in enumerate(tokens)
        if content_words(token) - asking
        or any(map(str.isdigit, token))
        or (token.isupper() and token != "I" and index > 0)
    ]
    if telling[1:] and tokens[telling[0]].lower() in lexicon.COMMANDS and telling[0] == 0:
        del telling[0]
    return " ".join(tokens[telling[0] : telling[-1] + 1]) if telling else ""


def _read_text(parameter: Parameter, source: Source, as_record: bool) -> list[Any]:
    if parameter.kind != "text":
        return []
    quoted = [each for each in source.mentions if each.kind == "quoted"]
    if own := [each.value for each in quoted if _label(each) in parameter.nouns]:
        return own[:1]
    texts = [each for each in source.tool.parameters if each.kind == "text"]
    is_heading = parameter.name in ("subject", "title") and len(texts) > 1
    if not parameter.required and (is_heading or len(texts) < len(source.tool.parameters)) and not as_record:
        return []
    dictation = DICTATION.search(source.text)
    if quoted and not (dictation and dictation.end() < quoted[0].start):
        text = quoted[-1].value
    else:
        text = source.text[dictation.end() :] if dictation else source.text
    return [" ".join(sentences(text + " .")[0].split()[:8]).strip(" .") if is_heading else text.strip()]


READERS: list[Callable[[Parameter, Source, bool], list[Any]]] = [
    _read_options,
    _read_flag,
    _read_object,
    _read_assignment,
    _read_expression,
    _read_query,
    _read_text,
]


def _label(mention: Mention) -> str:
    return next((word for word in mention.before if word not in _LINKS), "")


def _prefix(mention: Mention) -> str:
    return re.split(r"[-_\d]", mention.value.lower())[0]


def _could_be_id(mention: Mention, parameter: Parameter, source: Source) -> bool:
    labels = {_label(mention), stem(_prefix(mention))}
    is_ours = bool(labels & parameter.nouns)
    if mention.kind == "id" and parameter.id_prefix and _prefix(mention) != parameter.id_prefix:
        return _label(mention) in parameter.nouns
    if not is_ours and labels & source.labels:
        return False
    if mention.kind == "number":
        return _label(mention) in parameter.nouns | source.tool.nouns or mention.before[:1] == ("id",)
    is_code = mention.kind == "name" and mention.value.isupper() and not parameter.name.lower().endswith("id")
    is_quoted_id = mention.kind == "quoted" and " " not in mention.value
    return (
        is_code
        or is_quoted_id
        or (mention.kind in ("id", "phone") and not re.fullmatch(r"\d+[A-Za-z]+", mention.value))
    )


def _led_in(parameter: Parameter, source: Source) -> list[Mention]:
    """Candidates marked by a preposition or a sign: "to Lima" for a destination, "$40" for an amount."""
    keys = [key for key in words(parameter.name) if key in lexicon.LEAD_INS] or [parameter.kind]
    lead_ins = lexicon.LEAD_INS.get(keys[0], "").split()
    if (
        parameter.kind == "place"
        and sum(each.kind == "place" for each in source.tool.parameters) != 1
        and keys == ["place"]
    ):
        lead_ins = lead_ins if "city" in parameter.nouns and parameter.name == "city" else []
    if len(source.tool.parameters) == 1 and not source.tool.parameters[0].fields:
        return []
    return [each for each in candidates(parameter, source) if each.before and each.before[0] in lead_ins]


def _introduced(mention: Mention, source: Source) -> bool:
    return bool(mention.before and mention.before[0] in lexicon.PREPOSITIONS) or source.text[
        : mention.start
    ].endswith(": ")


def _without_openers(names: list[Mention], found: tuple[Mention, ...], source: Source) -> list[Mention]:
    """Any word has a capital at the start of a sentence, so there it needs more evidence to be a name."""

    def is_sure(name: Mention) -> bool:
        opens = not name.before or name.before[0] in ".?!"
        return not opens or name.kind != "name" or " " in name.value or len(_listed(name, found, source)) > 1

    sure = list(filter(is_sure, names))
    has_rival = any(each.kind == "phrase" and _introduced(each, source) for each in found)
    return sure or ([] if has_rival else names)


def _listed(first: Mention, found: tuple[Mention, ...], source: Source) -> list[Mention]:
    """A mention and those that follow it in one list."""
    items = [first]
    for each in found[found.index(first) + 1 :]:
        alike = each.kind == first.kind or (each.kind in WORDY and first.kind in WORDY)
        gap = source.text[items[-1].end : each.start]
        is_item = (
            each.kind != "phrase"
            or first.kind == "phrase"
            and gap.count(" ") <= 2
            or gap == ", "
            and each.after == "and"
        )
        if not (alike and is_item and LIST_GAP.fullmatch(gap)):
            break
        items.append(each)
    return items


def _with_lists(starts: list[Mention], found: tuple[Mention, ...], source: Source) -> list[Mention]:
    listed: dict[Mention, None] = {}
    for start in starts:
        if start not in listed:
            listed |= dict.fromkeys(_listed(start, found, source))
    return list(listed)


def _blank(parameter: Parameter) -> Any:
    if parameter.nullable:
        return None
    if parameter.is_list:
        return []
    if parameter.options:
        return parameter.options[0]
    if parameter.type == "object":
        return with_blanks(parameter.fields, {})
    return {"integer": 0, "number": 0, "boolean": False}.get(parameter.type, UNKNOWN)


_LINKS = frozenset(map(stem, lexicon.LABEL_LINKS))
