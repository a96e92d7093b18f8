"""Reading the arguments that are not one mention: choices, flags, queries and free text."""

import json
import re
from collections.abc import Callable
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import find_expressions
from loopkit.simulator.decide.candidates import Source
from loopkit.simulator.decide.schema import Parameter
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import content_words, stem, stems, with_hints, words

# What opens a message: a colon, "saying", or "that" after "note" or the end of an address.
DICTATION = re.compile(
    r":\s+|,? (?:saying|that says|to say|(?:and )?(?:tell|telling) (?:him|her|them)) (?:that )?"
    r"|(?:(?<=[Nn]ote)|(?<=down)|(?<=emember)|(?<=\.\w\w)|(?<=\.\w\w\w)) that "
)
LIST_SEPARATOR = re.compile(r"[,;]\s*(?:and |or )?| and |\n(?:[-*] |\d{1,3}[.)] )?")
TOPIC_LEAD_IN = re.compile(r"\b(?:about|for|on|regarding|mentions?|mentioning) ")
ASSIGNED = r"""(?:"([^"]*)"|'([^']*)'|(?P<bare>[^,;\n}\]]{1,300}?)(?=[,;\n}\]]|\.?$|\. | and ))"""
THIS_FOLDER = re.compile(r"\b(?:current|this|working) (?:directory|folder)\b")
# "Remind me to call Ada at 5pm": a verb, its object, and a short tail that says where or when.
ORDER = re.compile(
    r"(?i)(?:please |(?:can|could) you )*(\w+) (?:me (?:to|about) )?(.+?)"
    r"((?: (?:to|into|at|on)(?: \S+){1,3}?)?)[.?]?"
)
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
        return named or hinted[:1]
    return (named or hinted or list(parameter.options if parameter.required else ()))[:1]


def read_flag(parameter: Parameter, source: Source) -> list[Any]:
    if parameter.type != "boolean":
        return []
    said = words(source.text)
    places = [index for index, word in enumerate(said) if stem(word) in parameter.nouns]
    if not places:
        return [False] if parameter.required else []
    return [lexicon.NEGATIONS.isdisjoint(said[max(places[0] - 4, 0) : places[0]])]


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
    return list(find_expressions(source.text)) if parameter.kind == "expression" else []


def read_this_folder(parameter: Parameter, source: Source) -> list[Any]:
    return ["."] if parameter.kind == "path" and THIS_FOLDER.search(source.text) else []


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
    """What is quoted or dictated, or failing that what is asked for. A heading takes its first words."""
    if parameter.kind != "text":
        return []
    quoted = source.mentions("quoted")
    if own := [each.value for each in quoted if each.label in parameter.nouns]:
        return own[:1]
    if not parameter.required and len(source.tool.parameters) > 1:
        return []
    if parameter.name == "title" and not source.tool.acts and (names := source.mentions("name")):
        return [(quoted or names)[-1].value]
    dictation = DICTATION.search(source.text)
    if quoted and not (dictation and dictation.end() < quoted[0].start):
        text = quoted[-1].value
    else:
        text = source.text[dictation.end() :].strip() if dictation else _object_of(source)
    is_heading = parameter.name in ("subject", "title") and len(source.tool.parameters) > 1
    return [" ".join(text.split()[:8]) if is_heading else text] if text else []


READERS: list[Callable[[Parameter, Source], list[Any]]] = [
    read_options,
    read_json,
    read_assignment,
    read_flag,
    read_part_of_a_name,
    read_expression,
    read_this_folder,
    read_query,
    read_text,
]


def _name_pattern(parameter: Parameter) -> str:
    return r"(?i)\b" + re.escape(parameter.name[:64]).replace("_", "[_ ]")


def _object_of(source: Source) -> str:
    """What follows the tool's own verb. The tail goes if it is about the tool or another argument."""
    text, tool = source.text.strip(), source.tool
    order = ORDER.fullmatch(text)
    if not order or not stems(order[1]) & tool.cues:
        return text
    return order[2] if len(tool.required) > 1 or stems(order[3]) & tool.cues else order[2] + order[3]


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
