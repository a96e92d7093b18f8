"""What the model says when it calls nothing. The first rule that has words decides."""

import re
from collections.abc import Callable
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.advice import forbids
from loopkit.simulator.decide.arguments import fill
from loopkit.simulator.decide.choose import Part, is_ruled_out, parts_of
from loopkit.simulator.decide.recall import CANNOT_ANSWER, NOT_TOLD, is_about_the_conversation, recall
from loopkit.simulator.decide.tools import Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import is_statement, sentences, words

LONGEST_QUOTE = 1_000
LONGEST_COUNT = 100_000
MOST_QUOTED = 60
MOST_RECALLED = 8
REPEAT = re.compile(
    r"(?i)(?:^|(?<=[.!?] ))(?:please |now )?(?:repeat|echo|say|(?:reply|respond|answer) with)"
    r"(?:\b[^:\n\"]{0,60}:\s*|(?: exactly| only| just)? (?=[\"'])| exactly )"
)
COUNT = re.compile(r"(?i)\bcount (?:up |down )?(?:from (-?\d{1,9}) )?(?:up |down )?to (-?\d{1,9})\b")
OWN_WORDS = re.compile(
    r"(?i)\b(?:did i (?:just |first )?(?:say|ask(?: about)?)|i said"
    r"|my (?:first|last) (?:message|question))\W*$"
)


def answer(turn: Turn, tools: Tools) -> str:
    return next((text for rule in RULES if (text := rule(turn, tools))), CANNOT_ANSWER)


@lru_cache(maxsize=256)
def needs_no_tool(question: str) -> bool:
    return bool(_pleasantry(question) or REPEAT.match(question) or COUNT.match(question) or forbids(question))


def report_results(turn: Turn, tools: Tools) -> str:
    """Quote each result beside its own call, then answer any part that was about the conversation."""
    if not turn.calls:
        return ""
    calls = turn.calls[-MOST_QUOTED:]
    lines = [_quote(call) for call in calls if not (call.failed and _was_repaired(call, calls, turn, tools))]
    parts = parts_of(turn.question, tools)
    lines += [_recollection(part, turn) for part in parts if len(parts) > 1]
    return "\n".join(filter(None, lines))


def greet(turn: Turn, tools: Tools) -> str:
    return _pleasantry(turn.question)


def repeat(turn: Turn, tools: Tools) -> str:
    match = REPEAT.search(turn.question[:1000])
    text = turn.full_question[match.end() :] if match else ""
    quoted = re.fullmatch(r"""(["'])([^"]*)\1\.?""", text)
    return quoted[2] if quoted else text


def count(turn: Turn, tools: Tools) -> str:
    if not (match := COUNT.search(turn.question)):
        return ""
    first, last = int(match[1] or 1), int(match[2])
    step = 1 if last >= first else -1
    return ", ".join(map(str, range(first, last + step, step)[:LONGEST_COUNT]))


def acknowledge(turn: Turn, tools: Tools) -> str:
    return "Noted." if _only_states(turn.question) else ""


def quote_the_user(turn: Turn, tools: Tools) -> str:
    if not OWN_WORDS.search(turn.question):
        return ""
    said = [text for role, text in turn.said() if role == "user"]
    return (
        f"You said: {_shorten(said[-1 if 'first' in turn.question else 0], LONGEST_QUOTE)}"
        if said
        else NOT_TOLD
    )


def remember(turn: Turn, tools: Tools) -> str:
    asked = [part.text for part in parts_of(turn.question, tools) if not is_statement(part.text)]
    asked = [
        each
        for text in asked[:MOST_RECALLED]
        for each in re.split(r" and (?=my )", text, maxsplit=MOST_RECALLED)
    ]
    facts = {question: recall(question, turn) for question in asked}
    gaps = [NOT_TOLD for question, fact in facts.items() if not fact and is_about_the_conversation(question)]
    return " ".join(dict.fromkeys(filter(None, [*facts.values(), *gaps]))) if any(facts.values()) else ""


def ask_for_an_argument(turn: Turn, tools: Tools) -> str:
    for part in parts_of(turn.question, tools):
        for tool in part.tools[:1]:
            if lacking := " or ".join(f"`{each.name}`" for each in tool.missing(fill(tool, part.text)[0])):
                return f"I have not been told {lacking}, which {tool.name} needs."
    return ""


def heed_a_warning(turn: Turn, tools: Tools) -> str:
    ruled_out = [tool.name for tool in tools if is_ruled_out(turn.question, tool)]
    return f"I have no tool for that: {ruled_out[0]} is described as not for it." if ruled_out else ""


def admit_not_being_told(turn: Turn, tools: Tools) -> str:
    return NOT_TOLD if is_about_the_conversation(turn.question) else ""


RULES: list[Callable[[Turn, Tools], str]] = [
    report_results,
    greet,
    repeat,
    count,
    acknowledge,
    quote_the_user,
    remember,
    ask_for_an_argument,
    heed_a_warning,
    admit_not_being_told,
]


@lru_cache(maxsize=256)
def _pleasantry(question: str) -> str:
    said = set(words(question))
    if said - lexicon.SMALL_TALK - lexicon.FILLER or any(map(str.isdigit, question)):
        return ""
    if said & lexicon.GREETINGS:
        return "Hello! How can I help?"
    return "You are welcome." if said & lexicon.THANKS else ""


@lru_cache(maxsize=256)
def _only_states(question: str) -> bool:
    said = [sentence for sentence in sentences(question) if not _pleasantry(sentence)]
    return bool(said) and all(map(is_statement, said))


def _was_repaired(failure: Call, calls: list[Call], turn: Turn, tools: Tools) -> bool:
    """A later success is a repair, unless the two calls were asked for separately."""

    def values(call: Call) -> set[str]:
        return {str(value)[:LONGEST_QUOTE].lower() for value in call.input.values()}

    def is_in(text: str, call: Call) -> bool:
        return all(value in text.lower() for value in values(call))

    exists = any(tool.name == failure.name for tool in tools)
    return any(
        values(failure) <= values(call)
        or is_in(failure.result, call)
        or is_in(turn.question, failure) != is_in(turn.question, call)
        for call in calls
        if call.round > failure.round and not call.failed and (call.name == failure.name or not exists)
    )


def _recollection(part: Part, turn: Turn) -> str:
    is_served = any(call.name == tool.name for tool in part.tools[:1] for call in turn.calls)
    if is_served or is_statement(part.text) or not is_about_the_conversation(part.text):
        return ""
    return recall(part.text, turn) or NOT_TOLD


def _quote(call: Call) -> str:
    arguments = ", ".join([_shorten(str(value), 60) for value in call.input.values()])
    result = _shorten(call.result.strip(), LONGEST_QUOTE) or "no text"
    return f"{call.name}({arguments}) {'failed' if call.failed else 'returned'}: {result}"


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."
