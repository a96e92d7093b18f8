"""Filling a tool's arguments with values that a text spells out."""

import re
from functools import lru_cache
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.candidates import (
    EXACT_KINDS,
    Source,
    candidates,
    labelled,
    led_in,
    with_their_lists,
)
from loopkit.simulator.decide.mentions import Mention
from loopkit.simulator.decide.readers import READERS
from loopkit.simulator.decide.schema import Parameter
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Call
from loopkit.simulator.wire import Json

CLAUSE_END = re.compile(r",? and |[,;] ")
UNKNOWN = "<UNKNOWN>"  # What the real model writes when it is forced to fill a blank.


@lru_cache(maxsize=512)
def fill(tool: Tool, text: str) -> tuple[Json, ...]:
    """One input for each entity that the text lists. What the text does not give is left out."""
    has_rows = len(tool.required) > 1 and not tool.is_record and "text" not in tool.kinds
    if has_rows and len(clauses := CLAUSE_END.split(text)) > 1:
        rows = [fill(tool, clause)[0] for clause in clauses]  # "70 from savings and 50 from checking"
        if not any(map(tool.missing, rows)):
            return tuple(rows)
    columns = _columns(tool.parameters, Source(text, tool))
    count = 1 if tool.is_record else max(map(len, columns.values()), default=1)
    return tuple(
        {name: values[min(row, len(values) - 1)] for name, values in columns.items()} for row in range(count)
    )


@lru_cache(maxsize=512)
def complete_calls(tool: Tool, text: str) -> tuple[Call, ...]:
    return tuple(tool.call(each) for each in fill(tool, text) if not tool.missing(each))


def with_blanks(parameters: tuple[Parameter, ...], arguments: Json) -> Json:
    wanted = [each for each in parameters if each.required or each.name in arguments]
    return {each.name: arguments[each.name] if each.name in arguments else _blank(each) for each in wanted}


def _columns(parameters: tuple[Parameter, ...], source: Source) -> dict[str, list[Any]]:
    """The values of each parameter. The best evidence is served first, and no mention is used twice."""
    columns = {each.name: _read(each, source) for each in parameters}
    if read := {str(value).lower() for values in columns.values() for value in values}:
        source.use_up([each for each in source.free if _is_among(each, read)])
    for finder in (labelled, led_in, candidates):
        unfilled = [each for each in parameters if not columns[each.name] and each.takes_a_mention]
        for parameter in unfilled:
            is_allowed = finder is not candidates or _worth_a_guess(parameter, source.tool)
            if is_allowed and (found := finder(parameter, source)):
                rivals = [each for each in unfilled if each.kind == parameter.kind and each.required]
                chosen = _choose(found, parameter, source, sum(not columns[each.name] for each in rivals) > 1)
                source.use_up(chosen)
                columns[parameter.name] = _values(chosen, parameter, source.text)
    return {
        each.name: [columns[each.name]] if each.is_list else columns[each.name]
        for each in parameters
        if columns[each.name]
    }


def _is_among(mention: Mention, values: set[str]) -> bool:
    return mention.value.lower() in values or values.issuperset(mention.value.lower().split())


def _read(parameter: Parameter, source: Source) -> list[Any]:
    values = next((values for reader in READERS if (values := reader(parameter, source))), [])
    if values or not parameter.fields:
        return values
    inner = {
        name: values[0]
        for name, values in _columns(parameter.fields, Source(source.text, source.tool)).items()
    }
    return [with_blanks(parameter.fields, inner)] if inner else []


def _worth_a_guess(parameter: Parameter, tool: Tool) -> bool:
    is_central = len(tool.parameters) == 1 or (tool.is_record and parameter.kind == "person")
    return parameter.required or parameter.kind in EXACT_KINDS or (is_central and parameter.kind != "other")


def _choose(found: list[Mention], parameter: Parameter, source: Source, is_contested: bool) -> list[Mention]:
    """A tool's main parameter takes every candidate; one among several takes a single value or list."""
    if not parameter.is_list and (is_contested or source.tool.is_record):
        return found[:1]
    is_main = source.tool.required == [parameter]
    return with_their_lists(found if is_main or parameter.kind in EXACT_KINDS else found[:1], source)


def _values(chosen: list[Mention], parameter: Parameter, text: str) -> list[Any]:
    region = chosen[-1].value if parameter.kind == "place" and len(chosen) == 2 else ""
    is_region = region.lower() in lexicon.COUNTRIES or (len(region) == 2 and region.isupper())
    if is_region and "country" not in parameter.nouns and text[chosen[0].end : chosen[1].start] == ", ":
        # "Paris, France" is one place.
        return [chosen[0].value if "city" in parameter.nouns else text[chosen[0].start : chosen[1].end]]
    values = [value for each in chosen if (value := parameter.convert(each.value)) is not None]
    return values if parameter.kind == "number" else list(dict.fromkeys(values))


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
