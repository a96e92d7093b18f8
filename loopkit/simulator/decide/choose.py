"""Splitting a question into parts, and ranking the tools for each part."""

import re
from dataclasses import dataclass
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arguments import DICTATION, Source, candidates, labelled
from loopkit.simulator.decide.arithmetic import find_expression
from loopkit.simulator.decide.mentions import QUOTED
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.words import SENTENCE_END, content_words, opens_a_request, stems, words

NAMED, IN_NAME, HINTED, DESCRIBED, HOLDS_ITS_VALUE = 20, 4, 3, 1, 5
JOINT = re.compile(rf"(?P<quoted>{QUOTED})|{SENTENCE_END.pattern}|[,;]? (?:and then|and|then|but)\b,? |[,;] ")
SEQUEL = re.compile(r"(?i)\b(?:then|after|afterwards|finally)\b")


@dataclass(frozen=True)
class Part:
    text: str
    tools: tuple[Tool, ...]  # Those that suit it, best first.
    waits: bool  # It has to wait for the results of the parts before it.


@lru_cache(maxsize=256)
def parts_of(question: str, tools: tuple[Tool, ...]) -> tuple[Part, ...]:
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
            bool(SEQUEL.search(question[before : start + 8])),
        )
        for (_, before), (start, end) in zip(spans, spans[1:], strict=False)
    )


def source_for(text: str, tool: Tool, tools: tuple[Tool, ...]) -> Source:
    return Source(text, tool, _id_labels(tools))


def rank(text: str, tools: tuple[Tool, ...]) -> tuple[Tool, ...]:
    scores = {tool: score(text, tool, tools) for tool in tools}
    return tuple(sorted((tool for tool in tools if scores[tool] > 0), key=lambda tool: -scores[tool]))


def score(text: str, tool: Tool, tools: tuple[Tool, ...]) -> float:
    asking = DICTATION.split(text, maxsplit=1)[0] if tool.takes("text") else text
    said = content_words(asking)
    points = NAMED * tool.is_named_in(text) + IN_NAME * len(said & tool.nouns)
    points += HINTED * bool((said - tool.nouns) & tool.cues)
    points += DESCRIBED * (len(said & tool.described) - len(said & tool.warned))
    points += HOLDS_ITS_VALUE * _holds_its_value(source_for(text, tool, tools), points > 0)
    if points <= 0 or _acts_unasked(tool, asking):
        return 0
    # Between equals, prefer the tool whose name leaves the least unsaid.
    return points + len(stems(asking) & stems(tool.name)) / (len(stems(tool.name)) + 1)


def _holds_its_value(source: Source, is_relevant: bool) -> bool:
    if source.tool.takes("expression") and find_expression(source.text):
        return True
    for parameter in source.tool.parameters:
        if parameter.required and parameter.kind == "id":
            if labelled(parameter, source) or any(
                each.kind == "id" for each in candidates(parameter, source)
            ):
                return True
        elif parameter.required and parameter.kind in ("url", "path", "email"):
            return any(each.kind == parameter.kind for each in source.mentions)
    return False


def _acts_unasked(tool: Tool, text: str) -> bool:
    """A tool that changes something needs its verb: asking about a note must not delete it."""
    verb = next(iter(words(tool.name)), "")
    if verb not in lexicon.ACTIONS or tool.is_named_in(text):
        return False
    asked = content_words(" ".join(text.split()[:1])) & tool.cues
    return not asked and stems(f"{verb} {lexicon.HINTS.get(verb, '')}").isdisjoint(stems(text))


def _clauses(question: str, tools: tuple[Tool, ...]) -> list[tuple[int, int]]:
    """Quotations stay whole, and so does whatever is dictated to a tool."""
    spans, start = [], 0
    for joint in JOINT.finditer(question):
        if joint["quoted"]:
            continue
        clause = question[start : joint.end()]
        if DICTATION.search(clause) and any(tool.takes("text") for tool in rank(clause, tools)[:1]):
            break
        spans.append((start, joint.start()))
        start = joint.end()
    return [(start, end) for start, end in [*spans, (start, len(question))] if start < end]


def _starts_a_part(clause: str, so_far: str, tools: tuple[Tool, ...]) -> bool:
    """Anything else continues a list, as "Lima" does after "the weather in Oslo"."""
    if so_far.rstrip().endswith((".", "?", "!")):
        return True
    if opens_a_request(re.sub(r"^(?:also|please|then) ", "", clause)) and " " in clause:
        return True
    if ": " in so_far:
        return False
    return any(
        content_words(clause) & tool.cues
        for tool in tools
        if not tool.takes("id") or tool not in rank(so_far[:200], tools)[:1]
    )


@lru_cache(maxsize=128)
def _id_labels(tools: tuple[Tool, ...]) -> frozenset[str]:
    return frozenset(
        noun for tool in tools for each in tool.parameters if each.kind == "id" for noun in each.nouns
    )
