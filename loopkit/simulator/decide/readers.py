"""Reading the arguments that are not one mention: choices, flags, queries and free text."""

import re
from collections.abc import Callable
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import find_expressions
from loopkit.simulator.decide.candidates import LIST_GAP, Source
from loopkit.simulator.decide.tools import Parameter, Tool
from loopkit.simulator.decide.words import content_words, stem, stems, with_hints, words

DICTATION = re.compile(
    r":\s+|,? (?:saying|that says|to say|(?:and )?(?:tell|telling) (?:him|her|them)) (?:that )?"
    r"|(?:(?<=[Nn]ote)|(?<=down)|(?<=emember)|(?<=\.\w\w)|(?<=\.\w\w\w)) that "  # The last two end an address.
)
LIST_SEPARATOR = re.compile(r"[,;]\s*(?:and |or )?| and |\n(?:[-*] |\d{1,3}[.)] )?")
TOPIC_LEAD_IN = re.compile(r"\b(?:about|for|on|regarding|mentions?|mentioning) ")
ASKING = stems(lexicon.ASKING_FOR_A_SEARCH)


def read_options(parameter: Parameter, source: Source) -> list[Any]:
    if not parameter.options:
        return []
    said = stems(source.text) | set(re.findall(r"\d+", source.text))
    named = [each for each in parameter.options if (stems(str(each)) or {str(each)}) <= said]
    named.sort(key=lambda option: source.text.lower().find(str(option).lower()))
    hinted = [each for each in parameter.options if with_hints(stems(str(each))) & said]
    return named if parameter.is_list or len(source.tool.parameters) == 1 else (named or hinted)[:1]


def read_flag(parameter: Parameter, source: Source) -> list[Any]:
    if parameter.type != "boolean":
        return []
    said = words(source.text)
    places = [index for index, word in enumerate(said) if stem(word) in parameter.nouns]
    if not places:
        return [False] if parameter.required else []
    is_denied = lexicon.NEGATIONS.intersection(said[max(places[0] - 4, 0) : places[0]])
    return [not is_denied and said[places[-1] + 1 :][:1] not in (["false"], ["no"])]


def read_assignment(parameter: Parameter, source: Source) -> list[Any]:
    """`city = Oslo`, or one field among several, as in `Title: Emma, Pages: 474`."""
    has_fields = source.text.count(":") > 1
    if (
        parameter.type == "object"
        or parameter.is_list
        or parameter.options
        or not (has_fields or "=" in source.text)
    ):
        return []
    name = re.escape(parameter.name[:64]).replace("_", "[_ ]")
    value = r"""(?:"([^"]*)"|'([^']*)'|([^,;\n}\]]{1,300}?)(?=[,;\n}\]]|\.?$|\. | and ))"""
    matches = list(re.finditer(rf"(?i)\b{name} ?[={':' * has_fields}] ?{value}", source.text))
    if (
        len(matches) == 1
        and not has_fields
        and source.text.count("=") == 1
        and LIST_GAP.match(source.text, matches[0].end())
    ):
        return []
    values = [parameter.convert(match[match.lastindex or 0].strip()) for match in matches]
    return [value for value in values if value is not None]


def read_expression(parameter: Parameter, source: Source) -> list[Any]:
    return find_expressions(source.text) if parameter.kind == "expression" else []


def read_query(parameter: Parameter, source: Source) -> list[Any]:
    """One query for each topic listed, without the words that only ask for the search."""
    if parameter.kind != "query":
        return []
    if quoted := source.mentions("quoted"):
        return [each.value for each in quoted]
    text, *dictated = re.split(r":\s", source.text, maxsplit=1)
    lead_in = TOPIC_LEAD_IN.search(text)
    if lead_in and (lead_in[0] == "about " or not _topic(text[: lead_in.start()], source.tool)):
        text = text[lead_in.end() :]
    if dictated:
        topics = [item.strip(" .?!-") for item in LIST_SEPARATOR.split("\n" + dictated[0])]
    else:
        topics = [_topic(item, source.tool) for item in LIST_SEPARATOR.split(text)]
    return list(dict.fromkeys(filter(None, topics)))


def read_text(parameter: Parameter, source: Source) -> list[Any]:
    """What is quoted or dictated, or failing that the whole text. A heading takes its first words."""
    if parameter.kind != "text":
        return []
    quoted = source.mentions("quoted")
    if own := [each.value for each in quoted if each.label in parameter.nouns]:
        return own[:1]
    if not parameter.required and len(source.tool.parameters) > 1:
        return []
    dictation = DICTATION.search(source.text)
    if quoted and not (dictation and dictation.end() < quoted[0].start):
        text = quoted[-1].value
    else:
        text = source.text[dictation.end() if dictation else 0 :].strip()
    is_heading = parameter.name in ("subject", "title") and len(source.tool.parameters) > 1
    return [" ".join(text.split()[:8]) if is_heading else text] if text else []


READERS: list[Callable[[Parameter, Source], list[Any]]] = [
    read_options,
    read_flag,
    read_assignment,
    read_expression,
    read_query,
    read_text,
]


def _topic(text: str, tool: Tool) -> str:
    """The text from its first telling word to its last."""
    tokens = [token.strip(".,?!;:\"'()") for token in text.split()]
    telling = [
        index
        for index, token in enumerate(tokens)
        if (content_words(token) - tool.cues - ASKING or re.fullmatch(r".*\d.*|[B-HJ-Z]", token))
        and not (index == 0 and token.lower() in lexicon.COMMANDS)
    ]
    return " ".join(tokens[telling[0] : telling[-1] + 1]) if telling else ""
