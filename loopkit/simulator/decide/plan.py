"""Which calls come next. The first rule that has any to make decides."""

import re
from collections.abc import Callable

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arguments import complete_calls, fill, with_blanks
from loopkit.simulator.decide.arithmetic import work_out_a_sum
from loopkit.simulator.decide.chain import follow_a_result
from loopkit.simulator.decide.choose import parts_of, rank
from loopkit.simulator.decide.mentions import without_json_quotes
from loopkit.simulator.decide.parts import from_history, serve_each_part
from loopkit.simulator.decide.recall import recall
from loopkit.simulator.decide.talk import needs_no_tool
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import clip, is_statement, words

RETRY_MAY_HELP = re.compile(r"(?i)\b(?:re-?try|try(?:ing)? (?:it |once )?again|temporar|transient)")
RETRY_IS_USELESS = re.compile(
    r"(?i)(?:not|n't|never|no (?:point|use)(?: in)?) (?:help|re-?try|try|temporary)|\bpermanent|again with\b"
)
READS_AS_A_FAILURE = re.compile(r"(?i).{0,30}\b(?:error|fail|incorrect|invalid)")
CORRECTION = re.compile(r"""(?i)(?:did you mean|correct \w+ is|again with) ["']([^"']{1,100})["']""")
ELLIPSIS = re.compile(r"(?i)^(?:and|now|also)\b|\b(?:what about|how about|same for)\b")
ASKS_FOR_A_LOOKUP = re.compile(r"(?i)\b(?:check|look up)\b")
ASKS_FOR_A_TOOL = re.compile(r"(?i)\b(?:use|using|call|with) (?:a|the|your) (?:\w+ )?tools?\b")
ASKS_FOR_ANYTHING = re.compile(r"(?i)\b(?:details|info|information|tell me) (?:about|on) ")
ASKS_ABOUT_THE_USER = re.compile(r"(?i)\bmy name\b|\bam i\b")


def plan(turn: Turn, tools: Tools) -> list[Call]:
    if not tools or needs_no_tool(turn.question):
        return []
    return next((calls for rule in RULES if (calls := rule(turn, tools))), [])


def forced_plan(turn: Turn, tools: Tools, name: str | None) -> list[Call]:
    """With nothing left to look up, a forced model hands in its answer or repeats itself."""
    allowed = tuple(tool for tool in tools if name in (None, tool.name))
    if not allowed:
        return [Call(name, {})] if name else []
    if calls := plan(turn, tuple(tool for tool in allowed if not tool.takes_the_answer)):
        return calls
    if not turn.calls:
        lookups = [
            tool for tool in allowed if not tool.takes_the_answer and complete_calls(tool, turn.question)
        ]
        return _best_effort(turn, tuple(lookups) or allowed)
    if answers := tuple(tool for tool in allowed if tool.takes_the_answer):
        return _best_effort(turn, answers)
    own = {tool.name for tool in allowed if not tool.on_server}
    return [call for call in turn.calls if call.name in own][-1:] or _best_effort(turn, allowed)


def retry_once(turn: Turn, tools: Tools) -> list[Call]:
    """Repeat a failed call if its error says that another try may help, or offers a corrected value."""
    calls = []
    for call in turn.last_round:
        has_failed = call.failed or READS_AS_A_FAILURE.match(call.result)
        if not has_failed or call.on_server or all(tool.name != call.name for tool in tools):
            continue
        if len(call.input) == 1 and (correction := CORRECTION.search(call.result)):
            corrected = Call(call.name, dict.fromkeys(call.input, correction[1]))
            calls += [] if turn.times_made[corrected.key] else [corrected]
        elif RETRY_MAY_HELP.search(call.result) and not RETRY_IS_USELESS.search(call.result):
            calls += [call] if turn.times_made[call.key] == 1 else []
    return calls


def continue_the_last_question(turn: Turn, tools: Tools) -> list[Call]:
    """Send "And in Lima?" to the tool that was used last, and "Open the second one" to a hit it listed."""
    if turn.calls or any(part.tools for part in parts_of(turn.question, tools)):
        return []
    last = next((block for _, block in turn.recent() if block.get("type") == "tool_use"), {})
    said_last = next((block.get("text", "") for role, block in turn.recent() if role == "assistant"), "")
    for tool in tools:
        if said_last.endswith(f"{tool.name} needs.") and "?" not in turn.question:  # It asked for a value.
            return list(complete_calls(tool, turn.question))
        if tool.name == last.get("name") and ELLIPSIS.search(turn.question):
            return [tool.call(last["input"] | each) for each in fill(tool, turn.question) if each]
    if last and not lexicon.READING_WORDS.isdisjoint(words(turn.question)[:1]):
        fetchers = [tool for tool in tools if tool.takes("id") and not tool.acts]
        return next((calls for tool in fetchers if (calls := from_history(tool, turn.question, turn))), [])
    return []


def take_any_that_fits(turn: Turn, tools: Tools) -> list[Call]:
    """Some requests call for a tool without saying which."""
    for tool in () if turn.calls else tools:
        calls = complete_calls(tool, turn.question) if _is_invited(tool, turn, len(tools) == 1) else ()
        if calls and not recall(turn.question, turn):
            return list(calls)
    return []


def search_as_a_last_resort(turn: Turn, tools: Tools) -> list[Call]:
    """A search whose description says when to use it gets the questions that nothing else answers."""
    searches = [tool for tool in tools if tool.catches_all and not turn.calls]
    return [
        call
        for tool in searches[:1]
        for part in [part for part in parts_of(turn.question, tools) if _is_a_request(part.text)][:1]
        if not (ASKS_ABOUT_THE_USER.search(part.text) or recall(part.text, turn))
        for call in complete_calls(tool, part.text)
    ]


def hand_in_the_answer(turn: Turn, tools: Tools) -> list[Call]:
    """The system prompt may ask for the answer to be given through a tool."""
    wanted = tuple(tool for tool in tools if tool.takes_the_answer and tool.is_named_in(turn.system))
    is_given = any(call.name == tool.name for tool in wanted for call in turn.calls)
    return _best_effort(turn, wanted) if wanted and not is_given else []


RULES: list[Callable[[Turn, Tools], list[Call]]] = [
    retry_once,
    work_out_a_sum,
    serve_each_part,
    follow_a_result,
    continue_the_last_question,
    search_as_a_last_resort,
    take_any_that_fits,
    hand_in_the_answer,
]


def _is_invited(tool: Tool, turn: Turn, is_alone: bool) -> bool:
    if tool.takes_the_answer or tool.acts:
        return False
    if ASKS_FOR_A_TOOL.search(turn.question):
        return True
    if (is_alone or not tool.nouns) and ASKS_FOR_A_LOOKUP.search(turn.question):
        return True
    # A subject that the lexicon knows, such as weather, would have been recognised in the question.
    if tool.cues != tool.nouns or (is_statement(turn.question) and not tool.takes("text")):
        return False
    return tool.is_named_in(turn.system) or bool(ASKS_FOR_ANYTHING.search(turn.question))


def _is_a_request(text: str) -> bool:
    return not is_statement(text) and not needs_no_tool(text)


def _best_effort(turn: Turn, allowed: Tools) -> list[Call]:
    """The most suitable tool, with blanks for whatever the turn does not give."""
    text = clip("\n".join([*(without_json_quotes(call.result) for call in turn.calls), turn.question]))
    tool = min((*rank(text, allowed), *allowed), key=lambda tool: not complete_calls(tool, text))
    return [tool.call(with_blanks(tool.parameters, fill(tool, text)[0]))]
