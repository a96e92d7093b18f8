"""Reading the arguments that are not one mention: choices, flags, queries and free text."""

import json
import re
from collections.abc import Callable
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import find_expressions
from loopkit.simulator.decide.candidates import Source
from loopkit.simulator.decide.tools import Parameter, Tool
from loopkit.simulator.decide.words import content_words, stem, stems, with_hints, words

# What opens a message: a colon, "saying", or "that" after "note" or the end of an address.
DICTATION = re.compile(
    r":\s+|,? (?:saying|that says|to say|(?:and )?(?:tell|telling) (?:him|her|them)) (?:that )?"
    r"|(?:(?<=[Nn]ote)|(?<=down)|(?<=emember)|(?<=\.\w\w)|(?<=\.\w\w\w)) that "
)
LIST_SEPARATOR = re.compile(r"[,;]\s*(?:and |or )?| and |\n(?:[-*] |\d{1,3}[.)] )?")
TOPIC_LEAD_IN = re.compile(r"\b(?:about|for|on|regarding|mentions?|mentioning) ")
ASSIGNED = r"""(?:"([^"]*)"|'([^']*)'|(?P<bare>[^,;\n}\]]{1,300}?)(?=[,;\n}\]]|\.?$|\. | and ))"""
ASKING = stems(lexicon.ASKING_FOR_A_SEARCH)


def read_options(parameter: Parameter, source: Source) -> list[Any]:
    if not parameter.options:
        return []
    said = stems(source.text) | set(re.findall(r"\d+", source.text))
    said |= {each.value[0].lower() for each in source.mentions("unit")}  # "c" for Celsius.
    named = [each for each in parameter.options if (stems(str(each)) or {str(each)}) <= said]
    named.sort(key=lambda option: source.text.lower().find(str(option).lower()))
    hinted = [each for each in parameter.options if with_hints(stems(str(each))) & said]
    if parameter.is_list or len(source.tool.parameters) == 1:
        return named
    return (named or hinted or list(parameter.options if parameter.required else ()))[:1]


def read_flag(parameter: Parameter, source: Source) -> list[Any]:
    if parameter.type != "boolean":
        return []
    said = words(source.text)
    places = [index for index, word in enumerate(said) if stem(word) in parameter.nouns]
    if not places:
        return [False] if parameter.required else []
    is_denied = lexicon.NEGATIONS.intersection(said[max(places[0] - 4, 0) : places[0]])
    return [not is_denied and said[places[-1] + 1 :][:1] not in (["false"], ["no"])]


def read_json(parameter: Parameter, source: Source) -> list[Any]:
    """`sizes = [1, 2]`: a list or an object that is written out in full."""
    is_compound = parameter.is_list or parameter.type == "object"
    match = is_compound and re.search(rf"{_name_pattern(parameter)} ?[=:] ?(?=[\[{{])", source.text)
    try:
        value = json.JSONDecoder(parse_constant=str).raw_decode(source.text, match.end())[0] if match else []
    except (ValueError, RecursionError):
        return []
    return value if isinstance(value, list) else [value]


def read_assignment(parameter: Parameter, source: Source) -> list[Any]:
    """`city = Oslo`, or one field among several, as in `Title: Emma, Pages: 474`."""
    signs = "=:" if source.text.count(": ") > 1 else "="
    if parameter.type == "object" or parameter.is_list or parameter.options:
        return []
    if signs == "=" and "=" not in source.text:
        return []
    values = []
    for match in re.finditer(rf"{_name_pattern(parameter)} ?[{signs}] ?{ASSIGNED}", source.text):
        text = match["bare"] or match[match.lastindex or 0]
        head, _, last = text.strip().rpartition(" ")
        values.append(
            parameter.convert(head if match["bare"] and head and last in lexicon.FILLER else text.strip())
        )
    return [value for value in values if value is not None]


def read_part_of_a_name(parameter: Parameter, source: Source) -> list[Any]:
    index = lexicon.NAME_PARTS.get("".join(words(parameter.name)))
    if index is None:
        return []
    return [each.value.split()[index] for each in source.mentions("name") if " " in each.value][:1]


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
    read_json,
    read_assignment,
    read_part_of_a_name,
    read_expression,
    read_query,
    read_text,
]


def _name_pattern(parameter: Parameter) -> str:
    return r"(?i)\b" + re.escape(parameter.name[:64]).replace("_", "[_ ]")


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
