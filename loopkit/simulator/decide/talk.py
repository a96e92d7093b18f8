"""What the model says when it calls nothing."""

import re

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.plan import Refusals
from loopkit.simulator.decide.progress import Progress
from loopkit.simulator.decide.recall import PERSONAL, recall
from loopkit.simulator.decide.tools import Tools
from loopkit.simulator.decide.turn import Call
from loopkit.simulator.decide.words import clip, content_words, stems, words
from loopkit.simulator.decide.written import example_call

LONGEST_COUNT = 100_000
MOST_QUOTED = 60
LIMIT = "This is a limit of the simulator, not a bug in your code. A wording that works:"
REPEAT = re.compile(
    r"(?i)(?:[^:]*?[.!?] )??(?:please |now )?(?:repeat|echo|say|(?:reply|respond|answer) with)(?!\()"
    r"(?:\b[^:\n\"]{0,60}:\s*|(?: exactly| only| just)? (?=[\"'])| exactly )"
)
COUNT = re.compile(r"(?i)(?:please )?count (?:from (-?\d{1,9}) )?(?:up |down )?to (-?\d{1,9})\b(?! by| in)")


def answer_without_tools(question: str) -> str:
    """A count, a text to repeat or a greeting; else nothing."""
    if match := COUNT.match(question):
        first, last = int(match[1] or 1), int(match[2])
        step = 1 if last >= first else -1
        return ", ".join(map(str, range(first, last + step, step)[:LONGEST_COUNT]))
    if match := REPEAT.match(question[:1000]):
        return re.sub(r"""^(["'])([^"]*)\1\.?$""", r"\2", question[match.end() :])
    said = {*words(question[:1000])}
    if said - lexicon.SMALL_TALK - (lexicon.FILLER - lexicon.READ_VERBS) or re.search(r"[\d(]", question):
        return ""
    greeting = "Hello! How can I help?" if said & lexicon.GREETINGS else ""
    return "You are welcome." if said & lexicon.THANKS else greeting


def answer(progress: Progress, refusals: Refusals, tools: Tools) -> str:
    """Each result beside its own call, then each fact that was asked for, then what was not understood."""
    turn, calls, limits = progress.turn, progress.turn.calls[-MOST_QUOTED:], []
    lines = [_quote(call) for call in calls if not (call.failed and _was_repaired(call, calls))]
    asked = {clause: why for clause, why in refusals.items() if clause.mood not in ("statement", "negation")}
    for clause, why in asked.items():
        is_personal = PERSONAL.search(clause.text) and re.match(r"(?i)wh|how|tell|remind|do you", clause.text)
        # After results, a remark on how to answer needs no reply, nor does a question that they speak to.
        is_met = clause.verb in lexicon.REMARK_VERBS or clause.stems & content_words(" ".join(lines))
        if (is_personal or not calls) and (fact := recall(clause, turn)):
            lines.append(fact)
        elif is_personal and (calls or not tools) and not (turn.start or turn.system or asked != refusals):
            lines.append("I have not been told that in this conversation, so I do not know.")
        elif not calls or (progress.done and (why.reason or not is_met)):
            limits.append(f'I cannot do "{clip(clause.text, 80)}". {why.reason}'.strip(" .") + ".")
    if not lines and not limits:
        is_chat = re.fullmatch(r"(?i)(?:my \w+ is|i (?:like|live in|am)) \w+\W*", turn.question[:80])
        lines.append("Noted.")
        limits += [] if is_chat or not tools else ["I act only on a plain question or order."]
    if limits:
        said, meant = stems(clip(turn.question)), [why.tool for why in asked.values() if why.tool]
        tool = meant[0] if meant else max(tools, key=lambda tool: tool.relevance(said), default=None)
        wording = example_call(tool) if tool else "Repeat exactly: any text"
        lines.append(" ".join([*limits[:2], LIMIT, wording]))
    return "\n".join(lines)


def _was_repaired(failure: Call, calls: list[Call]) -> bool:
    """By a later success with the same values, or with values that the error gave."""
    given = f"{failure.key} {failure.result}".lower()
    later = (call.input for call in calls if call.round > failure.round and not call.failed and call.input)
    return any(all(f"'{value}'".lower() in given for value in each.values()) for each in later)


def _quote(call: Call) -> str:
    arguments = ", ".join([clip(str(value), 60) for value in call.input.values()])
    result = clip(call.result.strip(), 1_000) or "no text"
    return f"{call.name}({arguments}) {'failed' if call.failed else 'returned'}: {result}"
