"""Splitting a question into parts, and ranking the tools for each part."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from loopkit.simulator.decide.advice import DENIAL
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
    with_hints,
    words,
)

# Points for each kind of evidence.
NAMED, HOLDS_ITS_VALUE, IN_NAME, HINTED, DESCRIBED, VERB = 20, 5, 4, 3, 1, 1
JOINT = re.compile(rf"(?P<quoted>{QUOTED})|{SENTENCE_END.pattern}|[,;]? (?:and then|and|then|but)\b,? |[,;] ")
POINTED_AT = re.compile(r"(?i)\b(?:that|this|the (?:first|second|third|last)) (\w+)")
DENIED_WORD = re.compile(rf"{DENIAL} \w+")
WEATHER = with_hints(stems("weather"))
NEEDED_FIRST = re.compile(r" (?:in|at|of) the (\w+) of ")  # "The weather in the capital of Peru"
HOW_MUCH = re.compile(r"(?i)how much (?=is|are)")
FUTURE = re.compile(r"(?i)\b(?:tomorrow|weekend|next \w+day|next week)\b")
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
    suited = [tool for tool in tools if scores[tool] > 0]
    if len(suited) > 1:
        suited.sort(key=lambda tool: (scores[tool], _likeness(text, tool.name)), reverse=True)
    return tuple(suited)


def is_ruled_out(text: str, tool: Tool) -> bool:
    """Its description says that it is not for this."""
    return bool(tool.advice.not_for & _gist(text))


def _score(text: str, tool: Tool) -> int:
    asking = DICTATION.split(text, maxsplit=1)[0] if "text" in tool.kinds else text
    is_named, said = tool.is_named_in(text), _gist(asking)
    if not is_named and (is_ruled_out(asking, tool) or (tool.acts and not _is_asked_for(tool, asking))):
        return 0
    return (
        NAMED * is_named
        + HOLDS_ITS_VALUE * _holds_its_value(tool, text)
        + IN_NAME * len(said & tool.nouns)
        + IN_NAME * any(stems(noun) & tool.nouns for noun in NEEDED_FIRST.findall(asking))
        + HINTED * bool((said - tool.nouns) & tool.cues)
        + VERB * tool.acts * bool(said & tool.cues)
        + DESCRIBED * len(said & tool.described)
    )


@lru_cache(maxsize=512)
def _gist(text: str) -> frozenset[str]:
    """The telling words, given that "how much is" asks for a worth and tomorrow's weather is a forecast."""
    said = content_words(HOW_MUCH.sub("worth ", text))
    return (said - WEATHER) | {"forecast"} if said & WEATHER and FUTURE.search(text) else said


def _likeness(text: str, name: str) -> float:
    """Between equals, prefer the name that leaves the least unsaid and has its words in the text's order."""
    said, parts = words(text), words(name)
    places = [said.index(word) for word in parts if word in said]
    return (len(places) - (places != sorted(places)) / 2) / (len(parts) + 1)


def _holds_its_value(tool: Tool, text: str) -> bool:
    """An id, "that note", an address or a sum in the text points at the tool that takes one."""
    for parameter in tool.required:
        if parameter.kind == "expression":
            return bool(find_expressions(text))
        if parameter.kind == "id":
            source = Source(text, tool)
            pointed_at = content_words(" ".join(POINTED_AT.findall(text)))
            has_id = any(each.kind == "id" for each in candidates(parameter, source))
            return has_id or bool(labelled(parameter, source) or pointed_at & parameter.nouns)
        if parameter.kind in ("url", "path", "email"):
            return bool(Source(text, tool).mentions(parameter.kind))
    return False


def _is_asked_for(tool: Tool, text: str) -> bool:
    """A tool that changes something needs its verb: asking about a note must not delete it."""
    text = DENIED_WORD.sub("", text)
    verbs = with_hints(stems(first_word(tool.name)))
    return bool(verbs & stems(text) or content_words(first_word(text)) & tool.cues)  # "Email Ada ..."


def _clauses(question: str, tools: Tools) -> list[tuple[int, int]]:
    """Quotations stay whole, and so does whatever is dictated to a tool."""
    spans, start = [], 0
    for joint in JOINT.finditer(question):
        if joint["quoted"]:
            continue
        clause = question[start : joint.end()]
        is_dictation = DICTATION.search(clause) or DICTATION.match(question, joint.start())
        if is_dictation and any("text" in tool.kinds for tool in rank(clause, tools)[:1]):
            break
        spans.append((start, joint.start()))
        start = joint.end()
    return [(start, end) for start, end in [*spans, (start, len(question))] if start < end]


def _starts_a_part(clause: str, so_far: str, tools: Tools) -> bool:
    """Anything else continues a list, as "Lima" does after "the weather in Oslo"."""
    if so_far.rstrip().endswith((".", "?", "!")):
        # A statement stays with the request if it supplies an argument: "Check the lock. The code is 12."
        needs = [each.nouns for tool in rank(so_far[:200], tools)[:1] for each in tool.parameters]
        return not (is_statement(clause) and any(nouns & content_words(clause) for nouns in needs))
    if " " in clause and opens_a_request(re.sub(r"^(?:also|please|then) ", "", clause)):
        return True
    is_cued = any(content_words(clause) & tool.cues or tool.is_named_in(clause) for tool in tools)
    current = rank(so_far[:200], tools)[:1] if is_cued and ": " not in so_far else ()
    return bool(current) and (rank(clause, tools)[:1] != current or bool(SEQUEL.search(so_far[-8:])))
