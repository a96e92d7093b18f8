"""Splitting a question into parts, and ranking the tools for each part."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import find_expressions
from loopkit.simulator.decide.candidates import Source, candidates, labelled
from loopkit.simulator.decide.mentions import QUOTED
from loopkit.simulator.decide.readers import DICTATION
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.words import (
    SENTENCE_END,
    content_words,
    first_word,
    is_statement,
    opens_a_request,
    stems,
)

NAMED, HOLDS_ITS_VALUE, IN_NAME, HINTED, DESCRIBED = 20, 5, 4, 3, 1  # Points for each kind of evidence.
JOINT = re.compile(rf"(?P<quoted>{QUOTED})|{SENTENCE_END.pattern}|[,;]? (?:and then|and|then|but)\b,? |[,;] ")
POINTED_AT = re.compile(r"(?i)\b(?:that|this|the (?:first|second|third|last)) (\w+)")
SEQUEL = re.compile(r"(?i)\b(?:then|after|afterwards|finally)\b")


@dataclass(frozen=True)
class Part:
    text: str
    tools: Tools  # Those that suit it, best first.
    waits: bool  # It has to wait for the results of the parts before it.


@lru_cache(maxsize=256)
def parts_of(question: str, tools: Tools) -> tuple[Part, ...]:
    spans = [(0, 0)]
    for start, end in _clauses(question, tools):
        first, last = spans[-1]
        if first == last or _starts_a_part(question[start:end], question[first:start], tools):
            spans.append((start, end))
        else:
            spans[-1] = first, end
    return tuple(
        Part(
            question[start:end],
            rank(question[start:end], tools),
            bool(SEQUEL.search(question, last, start + 8)),
        )
        for (_, last), (start, end) in pairwise(spans)
    )


@lru_cache(maxsize=512)
def rank(text: str, tools: Tools) -> Tools:
    scores = {tool: _score(text, tool) for tool in tools}
    return tuple(sorted((tool for tool in tools if scores[tool] > 0), key=lambda tool: -scores[tool]))


def _score(text: str, tool: Tool) -> float:
    asking = DICTATION.split(text, maxsplit=1)[0] if tool.takes("text") else text
    said = content_words(asking)
    if not tool.is_named_in(text) and _acts_unasked(tool, asking):
        return 0
    points = (
        NAMED * tool.is_named_in(text)
        + HOLDS_ITS_VALUE * _holds_its_value(Source(text, tool))
        + IN_NAME * len(said & tool.nouns)
        + HINTED * bool((said - tool.nouns) & tool.cues)
        + DESCRIBED * (len(said & tool.described) - len(said & tool.warned))
    )
    # Between equals, prefer the tool whose name leaves the least unsaid.
    return points + len(stems(asking) & stems(tool.name)) / (len(stems(tool.name)) + 1) if points > 0 else 0


def _holds_its_value(source: Source) -> bool:
    """An id, "that note", an address or a sum in the text points at the tool that takes one."""
    for parameter in source.tool.parameters:
        if parameter.kind == "expression":
            return bool(find_expressions(source.text))
        if parameter.required and parameter.kind == "id":
            pointed_at = content_words(" ".join(POINTED_AT.findall(source.text)))
            has_id = any(each.kind == "id" for each in candidates(parameter, source))
            return has_id or bool(labelled(parameter, source) or pointed_at & parameter.nouns)
        if parameter.required and parameter.kind in ("url", "path", "email"):
            return bool(source.mentions(parameter.kind))
    return False


def _acts_unasked(tool: Tool, text: str) -> bool:
    """A tool that changes something needs its verb: asking about a note must not delete it."""
    verb = first_word(tool.name)
    is_ordered = content_words(first_word(text)) & tool.cues
    return (
        tool.acts
        and not is_ordered
        and stems(f"{verb} {lexicon.HINTS.get(verb, '')}").isdisjoint(stems(text))
    )


def _clauses(question: str, tools: Tools) -> list[tuple[int, int]]:
    """Quotations stay whole, and so does whatever is dictated to a tool."""
    spans, start = [], 0
    for joint in JOINT.finditer(question):
        if joint["quoted"]:
            continue
        clause = question[start : joint.end()]
        is_dictation = DICTATION.search(clause) or DICTATION.match(question, joint.start())
        if is_dictation and any(tool.takes("text") for tool in rank(clause, tools)[:1]):
            break
        spans.append((start, joint.start()))
        start = joint.end()
    return [(start, end) for start, end in [*spans, (start, len(question))] if start < end]


def _starts_a_part(clause: str, so_far: str, tools: Tools) -> bool:
    """Anything else continues a list, as "Lima" does after "the weather in Oslo"."""
    current = rank(so_far[:200], tools)[:1]
    if so_far.rstrip().endswith((".", "?", "!")):
        # A statement stays with the request if it supplies an argument: "Check the lock. The code is 12."
        needs = [each.nouns for tool in current for each in tool.parameters]
        return not (is_statement(clause) and any(nouns & content_words(clause) for nouns in needs))
    if " " in clause and opens_a_request(re.sub(r"^(?:also|please|then) ", "", clause)):
        return True
    cued = [tool for tool in tools if content_words(clause) & tool.cues]
    if not cued or ": " in so_far:
        return False
    return bool(current) and (rank(clause, tools)[:1] != current or bool(SEQUEL.search(so_far[-8:])))
