"""Which calls come next. The first rule that has any to make decides."""

import re
from collections.abc import Callable
from dataclasses import replace

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.advice import forbids
from loopkit.simulator.decide.arguments import complete_calls, fill, with_blanks
from loopkit.simulator.decide.arithmetic import is_operator, work_out_a_sum
from loopkit.simulator.decide.chain import MOST_RESULTS_READ, follow_a_result
from loopkit.simulator.decide.choose import is_ruled_out, parts_of, rank
from loopkit.simulator.decide.mentions import without_json_quotes
from loopkit.simulator.decide.parts import TAKES_A_RESULT, from_history, serve_each_part
from loopkit.simulator.decide.recall import recall
from loopkit.simulator.decide.talk import needs_no_tool
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import clip, is_statement, respelled, words

RETRY_MAY_HELP = re.compile(r"(?i)\b(?:re-?try|try(?:ing)? (?:it |once )?again|temporar|transient)")
RETRY_IS_USELESS = re.compile(
    r"(?i)(?:not|n't|never|no (?:point|use)(?: in)?) (?:help|re-?try|try|temporary)|\bpermanent|again with\b"
)
READS_AS_A_FAILURE = re.compile(r"(?i).{0,30}\b(?:error|fail|incorrect|invalid)")
CORRECTION = re.compile(r"""(?i)(?:did you mean|correct \w+ is|again with) ["']([^"']{1,100})["']""")
ELLIPSIS = re.compile(
    r"(?i)^(?:ok,? )?(?:and|now|also|no,) |\b(?:what about|how about|same for|i meant|instead)\b"
    r"|^\w+(?: \w+)?\?$"
)
ASKS_FOR_A_TOOL = re.compile(r"(?i)\b(?:use|using|call|with) (?:a|the|your|available) (?:\w+ )?tools?\b")
ASKS_FOR_ANYTHING = re.compile(r"(?i)\b(?:details|info|information|tell me) (?:about|on) ")
ASKS_ABOUT_THE_USER = re.compile(r"(?i)\bmy name\b|\bam i\b")


def plan(turn: Turn, tools: Tools) -> list[Call]:
    orders = f"{turn.system}\n{turn.question}"
    tools = tuple(tool for tool in tools if not forbids(orders, tool.name))
    if not tools or forbids(orders):
        return []
    rules = [obey_the_system_prompt] if needs_no_tool(turn.question) else RULES
    return next((calls for rule in rules if (calls := rule(turn, tools))), [])


def forced_plan(turn: Turn, tools: Tools, name: str | None) -> list[Call]:
    """With nothing left to look up, a forced model hands in its answer or repeats itself."""
    allowed = tuple(tool for tool in tools if name in (None, tool.name))
    answers = tuple(tool for tool in allowed if tool.takes_the_answer)
    lookups = tuple(tool for tool in allowed if tool not in answers)
    if (calls := plan(turn, lookups)) or not allowed:
        return calls
    if not turn.calls:
        untried = [tool for tool in lookups if not _is_familiar(tool) and complete_calls(tool, turn.question)]
        return _best_effort(turn, tuple(untried) or answers or allowed)
    own = {tool.name for tool in lookups if not tool.on_server and not answers}
    return [call for call in turn.calls if call.name in own][-1:] or _best_effort(turn, answers or allowed)


def obey_the_system_prompt(turn: Turn, tools: Tools) -> list[Call]:
    """An order such as "Call get_user first" holds whatever the question is."""
    used = {call.name for call in turn.calls}
    due = [tool for tool in tools if tool.advice.comes_first and not tool.acts and tool.name not in used]
    if not due:
        return []
    tool = min(due, key=lambda tool: turn.system.find(tool.name))
    if turn.calls and TAKES_A_RESULT.search(turn.system):
        return list(complete_calls(tool, without_json_quotes(turn.calls[-1].result)))
    if is_operator(tool) or tool.takes_the_answer or tool in rank(turn.question, tools)[:1]:
        return []  # A later rule knows better what to give it.
    return list(complete_calls(tool, turn.question))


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
        fetchers = [tool for tool in tools if "id" in tool.kinds and not tool.acts]
        return next((calls for tool in fetchers if (calls := from_history(tool, turn.question, turn))), [])
    return []


def read_through_typos(turn: Turn, tools: Tools) -> list[Call]:
    if any(part.tools for part in parts_of(turn.question, tools)):
        return []
    question = respelled(turn.question, frozenset().union(*(tool.cues for tool in tools)))
    return serve_each_part(replace(turn, question=question), tools) if question != turn.question else []


def take_any_that_fits(turn: Turn, tools: Tools) -> list[Call]:
    """Some requests call for a tool without saying which."""
    for tool in () if turn.calls else tools:
        calls = complete_calls(tool, turn.question) if _is_invited(tool, turn) else ()
        if calls and not recall(turn.question, turn):
            return list(calls)
    return []


def search_as_a_last_resort(turn: Turn, tools: Tools) -> list[Call]:
    """A search whose description says when to use it gets the questions that nothing else answers."""
    search = next((tool for tool in tools if tool.catches_all), None)
    if not search or turn.calls or is_ruled_out(turn.question, search):
        return []
    for part in parts_of(turn.question, tools):
        if not (is_statement(part.text) or needs_no_tool(part.text)):
            is_personal = ASKS_ABOUT_THE_USER.search(part.text) or recall(part.text, turn)
            return [] if is_personal else list(complete_calls(search, part.text))
    return []


def hand_in_the_answer(turn: Turn, tools: Tools) -> list[Call]:
    """The system prompt may ask for the answer to be given through a tool."""
    wanted = tuple(tool for tool in tools if tool.takes_the_answer and tool.advice.is_mentioned)
    is_given = any(call.name == tool.name for tool in wanted for call in turn.calls)
    return _best_effort(turn, wanted) if wanted and not is_given else []


RULES: list[Callable[[Turn, Tools], list[Call]]] = [
    obey_the_system_prompt,
    retry_once,
    work_out_a_sum,
    serve_each_part,
    follow_a_result,
    read_through_typos,
    continue_the_last_question,
    search_as_a_last_resort,
    take_any_that_fits,
    hand_in_the_answer,
]


def _is_invited(tool: Tool, turn: Turn) -> bool:
    if tool.takes_the_answer or tool.acts or is_ruled_out(turn.question, tool):
        return False
    if tool.advice.is_demanded or ASKS_FOR_A_TOOL.search(turn.question):
        return True
    if _is_familiar(tool) or (is_statement(turn.question) and "text" not in tool.kinds):
        return False
    return not tool.nouns or tool.advice.is_mentioned or bool(ASKS_FOR_ANYTHING.search(turn.question))


def _is_familiar(tool: Tool) -> bool:
    """A subject that the lexicon knows, such as weather, would have been recognised in the question."""
    return tool.cues != tool.nouns


def _best_effort(turn: Turn, allowed: Tools) -> list[Call]:
    """The most suitable tool, with blanks for whatever the turn does not give."""
    text = clip("\n".join([*map(_as_labelled_values, turn.calls[-MOST_RESULTS_READ:]), turn.question]))
    order = (*rank(text, allowed), *allowed)
    tool = min(order, key=lambda tool: not complete_calls(tool, text))
    results = clip("\n".join(call.result for call in turn.calls)) or text
    given = {name: results if value == text else value for name, value in fill(tool, text)[0].items()}
    return [tool.call(with_blanks(tool.parameters, given))]


def _as_labelled_values(call: Call) -> str:
    """A tool's name says what its result is: "country Mexico" for get_user_country."""
    pairs = [("".join(words(call.name)[-1:]), without_json_quotes(call.result)), *call.input.items()]
    return ". ".join(f"{label} {value}" for label, value in pairs)
