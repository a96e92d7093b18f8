"""The calls that the parts of a question ask for directly."""

import re
from collections import Counter
from itertools import islice

from loopkit.simulator.decide import arithmetic
from loopkit.simulator.decide.arguments import complete_calls, fill
from loopkit.simulator.decide.choose import Part, parts_of
from loopkit.simulator.decide.mentions import QUOTED, without_json_quotes
from loopkit.simulator.decide.readers import DICTATION
from loopkit.simulator.decide.recall import is_about_the_conversation, recall
from loopkit.simulator.decide.talk import needs_no_tool
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import RECENT_BLOCKS, Call, Turn
from loopkit.simulator.decide.words import is_statement, with_hints, words

REFERS_BACK = re.compile(
    r"(?i)\b(?:it|that|this|them|those|there|my|i live|results?|answer|same|first|second|third|last)\b"
)
LOOKS_BACK = re.compile(r"(?i)\b(?:earlier|before|already|did you|remind)\b")
ABOUT_THE_ANSWER = re.compile(
    r"(?i)\b(?:reply|respond|answer|once per|tool (?:result|output)s?|in one (?:\w+ )?(?:word|sentence))\b"
)
TAKES_A_RESULT = re.compile(
    r"(?i)\b(?:it returns|returned|(?:with|on|pass|feed) (?:the|its|that) (?:result|output))\b"
)
TWICE = re.compile(r"(?i)\btwice\b|\btwo \w+s of\b")
ORDINALS = {"second": 1, "third": 2, "last": -1}


def serve_each_part(turn: Turn, tools: Tools) -> list[Call]:
    """One call for each entity in each part of the question, less those already made."""
    wanted: list[Call] = []
    for part in parts_of(turn.question, tools):
        if not part.tools or _is_settled(part, turn, tools):
            continue
        if any(call.name == part.tools[0].name for call in wanted) and ABOUT_THE_ANSWER.search(part.text):
            continue
        reads_a_change = not part.tools[0].acts and any(
            tool.acts and tool.name == call.name for tool in tools for call in wanted
        )
        waits = part.waits or reads_a_change or _passes_on_a_result(part) or TAKES_A_RESULT.search(part.text)
        if waits and (pending := _not_yet_made(wanted, turn)):
            return pending
        calls = _calls_for(part, turn, tools)
        if any(tool.acts and "number" in tool.kinds for tool in part.tools[:1]):
            wanted += calls * (2 if len(calls) == 1 and TWICE.search(part.text) else 1)
        else:  # Asking twice for one fact needs one lookup, but two withdrawals are two.
            keys = {call.key for call in wanted}
            wanted += [call for call in calls if call.key not in keys]
    return _not_yet_made(wanted, turn)


def from_history(tool: Tool, text: str, turn: Turn) -> list[Call]:
    """For "it", "that note" or "the second one", take the value from what came before this turn."""
    for earlier in _recent_texts(turn) if REFERS_BACK.search(text) else ():
        if calls := complete_calls(tool, without_json_quotes(earlier)):
            index = next((ORDINALS[word] for word in words(text) if word in ORDINALS), 0)
            return [tool.call(calls[min(index, len(calls) - 1)].input | fill(tool, text)[0])]
    return []


def _not_yet_made(wanted: list[Call], turn: Turn) -> list[Call]:
    """A call made in other words, such as "New York" for "NY", stands for the next one of its tool."""
    if not turn.calls:
        return wanted
    keys = {call.key for call in wanted}
    exact = turn.times_made.copy()
    reworded = Counter({call.key: call.name for call in turn.calls if call.key not in keys}.values())
    pending = []
    for call in wanted:
        if exact[call.key]:
            exact[call.key] -= 1
        elif reworded[call.name]:
            reworded[call.name] -= 1
        else:
            pending.append(call)
    return pending


def _is_settled(part: Part, turn: Turn, tools: Tools) -> bool:
    """Nothing to call for: a sum that has its own rule, a passing remark, or something already said."""
    best = part.tools[0]
    if arithmetic.is_a_sum_for(tools, part.text) or needs_no_tool(part.text):
        return True
    if best.is_named_in(part.text) or best.hands_off:
        return False
    if is_statement(part.text):
        return not DICTATION.search(part.text)
    is_recollection = (
        LOOKS_BACK.search(part.text)
        if complete_calls(best, part.text)
        else is_about_the_conversation(part.text)
    )
    return bool(is_recollection and recall(part.text, turn))


def _passes_on_a_result(part: Part) -> bool:
    """As in "email it to Ada", where the text to send is not in the question."""
    best = part.tools[0]
    if not (best.acts and "text" in best.kinds) or re.search(f"{DICTATION.pattern}|{QUOTED}", part.text):
        return False
    return bool(REFERS_BACK.search(part.text) or _lookups(part))


def _lookups(part: Part) -> list[Call]:
    """The weather, in "email Ada the weather in Oslo"."""
    others = [tool for tool in part.tools[1:] if not tool.acts and not tool.nouns & part.tools[0].nouns]
    return [call for tool in others for call in complete_calls(tool, part.text)][:1]


def _calls_for(part: Part, turn: Turn, tools: Tools) -> list[Call]:
    best = part.tools[0]
    earlier = [call.result for call in turn.calls if call.name != best.name and not call.failed]
    if _passes_on_a_result(part):
        if not turn.calls and (lookups := _lookups(part)):
            return lookups
        if said := "\n".join(earlier) or "".join(_recent_texts(turn)[:1]):
            texts = {
                each.name: said for each in best.parameters if each.kind == "text" and each.name != "subject"
            }
            return [best.call(call.input | texts) for call in complete_calls(best, part.text)]
    if earlier and len(best.required) == 1 and TAKES_A_RESULT.search(part.text):
        return list(complete_calls(best, without_json_quotes(earlier[-1])))[:1]
    for tool in part.tools:
        if tool.takes_the_answer and (turn.calls or len(tools) > 1) and not tool.is_named_in(part.text):
            continue
        if calls := list(complete_calls(tool, part.text)) or _borrowing(tool, part, turn):
            return calls
    return _stepping_stone(best, part.text, tools)


def _borrowing(tool: Tool, part: Part, turn: Turn) -> list[Call]:
    """Complete a call from a running total, the rest of the question, or the history."""
    own = fill(tool, part.text)[0]
    if arithmetic.is_operator(tool):
        last_result = turn.calls[-1].result if turn.calls else "".join(_recent_texts(turn)[:1])
        return arithmetic.on_the_running_total(tool, own, last_result)
    calls = [tool.call(call.input | own) for call in complete_calls(tool, turn.question)]
    return calls or from_history(tool, part.text, turn)


def _stepping_stone(goal: Tool, text: str, tools: Tools) -> list[Call]:
    """A tool that promises the value which the goal lacks, as get_location does for get_weather."""
    needed = with_hints(frozenset().union(*(each.nouns for each in goal.required)))
    return [
        call
        for tool in tools
        if not tool.acts
        and needed & (tool.nouns | tool.described)
        and not any(needed & each.nouns for each in tool.parameters)
        for call in complete_calls(tool, text)
    ][:1]


def _recent_texts(turn: Turn) -> list[str]:
    """Results come first, since they hold exact ids; then the user's words, then the model's."""
    recent = list(islice(turn.said(), RECENT_BLOCKS))
    return [text for speaker in ("tool", "user", "assistant") for role, text in recent if role == speaker]
