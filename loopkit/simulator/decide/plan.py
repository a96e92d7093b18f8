"""Which calls come next. The first rule that has any to make decides."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from loopkit.simulator.decide import arithmetic, lexicon
from loopkit.simulator.decide.arguments import (
    DICTATION,
    candidates,
    convert,
    fill,
    labelled,
    missing,
    with_blanks,
)
from loopkit.simulator.decide.choose import Part, parts_of, rank, source_for
from loopkit.simulator.decide.mentions import without_json_quotes
from loopkit.simulator.decide.recall import is_about_the_conversation, recall
from loopkit.simulator.decide.talk import needs_no_tool
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Call, Turn, text_of
from loopkit.simulator.decide.words import (
    clip,
    content_words,
    first_word,
    is_statement,
    sentences,
    stems,
    with_hints,
    words,
)
from loopkit.simulator.wire import Json

Tools = tuple[Tool, ...]

RETRY_MAY_HELP = re.compile(r"(?i)\b(?:re-?try|try(?:ing)? (?:it |once )?again|temporar|transient)")
RETRY_IS_USELESS = re.compile(
    r"(?i)(?:\bnot|n't|\bnever|\bno (?:point|use)(?: in)?) (?:help|re-?try|try|temporary)|\bpermanent|again with\b"
)
READS_AS_A_FAILURE = re.compile(r"(?i).{0,30}\b(?:error|fail)")
REFERS_BACK = re.compile(
    r"(?i)\b(?:it|that|this|them|those|there|result|results|answer|same|first|second|third|last)\b"
)
ELLIPSIS = re.compile(r"(?i)(?:and|now|also|what about|how about|same for)\b")
ORDINALS = {"second": 1, "third": 2, "last": -1}


def plan(turn: Turn, tools: Tools) -> list[Call]:
    if not tools or needs_no_tool(turn.question):
        return []
    for rule in RULES:
        if calls := rule(turn, tools):
            return calls
    return []


def forced_plan(turn: Turn, tools: Tools, name: str | None) -> list[Call]:
    """With nothing left to look up, a forced model hands in its answer or repeats itself."""
    allowed = tuple(tool for tool in tools if name in (None, tool.name))
    if not allowed:
        return [Call(name, {})] if name else []
    lookups = tuple(tool for tool in allowed if not tool.takes_the_answer)
    if name and not _is_record(allowed[0]) and (calls := plan(turn, lookups)):
        return calls
    if answers := [tool for tool in allowed if tool.takes_the_answer]:
        if not turn.calls and lookups and (calls := _best_effort(turn, lookups, tools, blanks=False)):
            return calls
        return _best_effort(turn, tuple(answers), tools)
    if repeats := [
        call for call in turn.calls if name in (None, call.name) and call.name in {t.name for t in allowed}
    ]:
        return [repeats[-1]] if not repeats[-1].on_server else _best_effort(turn, allowed, tools)
    return _best_effort(turn, allowed, tools)


def retry_once(turn: Turn, tools: Tools) -> list[Call]:
    """Repeat a failed call if its error says that another try may help."""
    failed = [call for call in turn.last_round if call.failed or READS_AS_A_FAILURE.match(call.result)]
    hopeful = [
        call
        for call in failed
        if RETRY_MAY_HELP.search(call.result) and not RETRY_IS_USELESS.search(call.result)
    ]
    tries = Counter(call.key for call in turn.calls) if hopeful else Counter()
    names = {tool.name for tool in tools if not tool.on_server}
    return [call for call in hopeful if tries[call.key] == 1 and call.name in names]


def work_out_a_sum(turn: Turn, tools: Tools) -> list[Call]:
    """Give each step of an expression to the two-number tool for its operator."""
    calls = []
    for expression in _sums(turn.question, tools):
        while step := arithmetic.next_step(expression):
            left, operator, right, rest = step
            able = [
                tool
                for tool in _operators(tools)
                if stems(operator) & with_hints(tool.nouns | tool.described)
            ]
            if not able:
                break
            tool = max(
                able, key=lambda tool: (tool.is_named_in(turn.question), bool(stems(operator) & tool.cues))
            )
            call = Call(
                tool.name,
                {p.name: convert(p, n) for p, n in zip(tool.parameters, (left, right), strict=True)},
            )
            done = [each for each in turn.calls if list(each.input.values()) == list(call.input.values())]
            if not done:
                calls.append(call)
            if not done or done[-1].failed or not (number := re.findall(arithmetic.NUMBER, done[-1].result)):
                break
            expression = rest.format(number[-1])
    return calls


def serve_each_part(turn: Turn, tools: Tools) -> list[Call]:
    """One call for each entity in each part of the question, less those already made."""
    made = Counter(call.key for call in turn.calls)
    calls: list[Call] = []
    planned: set[str] = set()
    for part in parts_of(turn.question, tools):
        if not part.tools or _is_settled(part, turn, tools):
            continue
        if calls and (part.waits or _passes_on_a_result(part)):
            break
        wanted = _calls_for(part, turn, tools)
        for call in wanted:
            is_repeat = call.key in planned and not any(
                isinstance(v, int | float) for v in call.input.values()
            )
            if made[call.key] and not is_repeat:
                made[call.key] -= 1
            elif not is_repeat:
                calls.append(call)
            planned.add(call.key)
    return calls


def follow_a_result(turn: Turn, tools: Tools) -> list[Call]:
    """Pass a value from a result to the tool that needs it, while the question is still open."""
    results = [call for call in turn.calls[-20:] if not call.failed]
    if not results or (len(tools) == 1 and not tools[0].takes("id")):
        return []
    made, used = {call.key for call in turn.calls}, {call.name for call in turn.calls}
    asked = content_words(turn.question)
    unanswered = asked.difference(*(content_words(call.result) for call in results))
    unanswered = unanswered.difference(*(tool.cues for tool in tools if tool.name in used))
    searches = {tool.name for tool in tools if tool.takes("query")}
    usable = [
        tool
        for tool in tools
        if not tool.takes_the_answer and not tool.takes("text") and not tool.takes("query")
    ]
    relevant = rank(turn.question, tools)
    usable = [tool for tool in usable if first_word(tool.name) not in lexicon.ACTIONS or tool in relevant]
    goals = [
        tool
        for tool in usable
        if tool.name not in used and unanswered and (asked & tool.cues or unanswered & tool.described)
    ]
    calls: dict[str, Call] = {}
    for call in results:
        is_hit_list = call.name in searches
        if is_hit_list and _only_lists(turn.question):
            continue
        takers = goals + [
            tool
            for tool in usable
            if (goals or is_hit_list or (unanswered and tool.name == call.name)) and tool not in goals
        ]
        for tool in takers:
            inputs = _from_result(tool, call, turn, tools, is_goal=tool in goals)
            if is_hit_list and {"all", "each", "every", "compare"}.isdisjoint(words(turn.question)):
                inputs = inputs[:1]
            found = [Call(tool.name, each) for each in inputs]
            calls |= {each.key: each for each in found if each.key not in made}
            if found and tool.name != call.name:
                break
    return list(calls.values())


def continue_the_last_question(turn: Turn, tools: Tools) -> list[Call]:
    """ "And in Lima?" goes to the tool that was used last."""
    if not ELLIPSIS.match(turn.question) or any(part.tools for part in parts_of(turn.question, tools)):
        return []
    last = next((block for _, block in turn.earlier() if block.get("type") == "tool_use"), {})
    for tool in tools:
        if tool.name == last.get("name"):
            inputs = [last["input"] | each for each in fill(source_for(turn.question, tool, tools)) if each]
            return _not_yet_made([Call(tool.name, each) for each in inputs], turn)
    return []


def fall_back(turn: Turn, tools: Tools) -> list[Call]:
    """With no better lead, use a tool that the system prompt names, or a search that invites any question."""
    if turn.calls:
        return []
    for tool in tools:
        if tool.is_named_in(turn.system) and not tool.takes_the_answer:
            calls = _complete(tool, turn.question, tools)
            if calls and not recall(turn.question, turn):
                return calls
    for tool in tools:
        for part in parts_of(turn.question, tools) if tool.catches_all else ():
            is_open = not is_statement(part.text) and not recall(part.text, turn)
            if (
                is_open
                and not re.search(r"(?i)\bmy name\b|\bam i\b", part.text)
                and (calls := _complete(tool, part.text, tools))
            ):
                return list(calls)
    return []


def hand_in_the_answer(turn: Turn, tools: Tools) -> list[Call]:
    """The system prompt may ask for the answer to be given through a tool."""
    used = {call.name for call in turn.calls}
    wanted = tuple(tool for tool in tools if tool.takes_the_answer and tool.is_named_in(turn.system))
    return (
        _best_effort(turn, wanted, tools) if wanted and used.isdisjoint(tool.name for tool in wanted) else []
    )


RULES: list[Callable[[Turn, Tools], list[Call]]] = [
    retry_once,
    work_out_a_sum,
    serve_each_part,
    follow_a_result,
    continue_the_last_question,
    fall_back,
    hand_in_the_answer,
]


def _operators(tools: Tools) -> Tools:
    return tuple(tool for tool in tools if [each.kind for each in tool.parameters] == ["number", "number"])


@lru_cache(maxsize=256)
def _sums(text: str, tools: Tools) -> tuple[str, ...]:
    return tuple(arithmetic.find_expressions(text)) if _operators(tools) else ()


def _is_record(tool: Tool) -> bool:
    return tool.takes_the_answer or len(tool.parameters) > 2 or first_word(tool.name) == "record"


def _is_settled(part: Part, turn: Turn, tools: Tools) -> bool:
    """Nothing to call for: a sum that has its own rule, a passing remark, or something already said."""
    if _sums(part.text, tools):
        return True
    if part.tools[0].is_named_in(part.text):
        return False
    if is_statement(part.text):
        return not DICTATION.search(part.text)
    has_values = any(call.input for call in _complete(part.tools[0], part.text, tools))
    return not has_values and is_about_the_conversation(part.text) and bool(recall(part.text, turn))


def _passes_on_a_result(part: Part) -> bool:
    return (
        part.tools[0].takes("text")
        and not DICTATION.search(part.text)
        and bool(REFERS_BACK.search(part.text))
    )


def _calls_for(part: Part, turn: Turn, tools: Tools) -> list[Call]:
    best = part.tools[0]
    already = [call for call in turn.calls if call.name == best.name]
    if _passes_on_a_result(part) and (said := next(_context(turn, skipping=best.name), "")):
        texts = {
            each.name: said for each in best.parameters if each.kind == "text" and each.name != "subject"
        }
        return already[:1] or [
            Call(best.name, call.input | texts) for call in _complete(best, part.text, tools)
        ]
    for tool in part.tools:
        if tool.takes_the_answer and (turn.calls or len(part.tools) > 1) and not tool.is_named_in(part.text):
            continue
        if calls := _complete(tool, part.text, tools):
            return calls
        if calls := _borrowing(tool, part, turn, tools):
            return calls
    return _stepping_stone(best, tools)


def _complete(tool: Tool, text: str, tools: Tools) -> list[Call]:
    return [
        Call(tool.name, each, tool.on_server)
        for each in _inputs(tool, text, tools)
        if not missing(tool, each)
    ]


@lru_cache(maxsize=512)
def _inputs(tool: Tool, text: str, tools: Tools) -> list[Json]:
    is_record = tool.takes_the_answer or (
        _is_record(tool) and first_word(tool.name) in ("record", "save", "create", "add")
    )
    return fill(source_for(text, tool, tools), as_record=is_record)


def _borrowing(tool: Tool, part: Part, turn: Turn, tools: Tools) -> list[Call]:
    """Complete a call from the rest of the question or, for "it" and "that note", from what came before."""
    own = _inputs(tool, part.text, tools)[0]
    if tool in _operators(tools):
        return _on_the_last_result(tool, own, part, turn)
    if calls := _complete(tool, turn.question, tools):
        return [Call(tool.name, call.input | own, tool.on_server) for call in calls]
    if not REFERS_BACK.search(part.text) and "my" not in words(part.text):
        return []
    for text in _history(turn):
        if calls := _complete(tool, without_json_quotes(text), tools):
            index = next((ORDINALS[word] for word in words(part.text) if word in ORDINALS), 0)
            return [Call(tool.name, calls[min(index, len(calls) - 1)].input | own, tool.on_server)]
    return []


def _on_the_last_result(tool: Tool, own: Json, part: Part, turn: Turn) -> list[Call]:
    """ "Then divide that by 4": the running total comes first, and the new number second."""
    if len(own) != 1 or not turn.calls:
        return []
    (number,), (first, second) = own.values(), tool.parameters
    if done := [
        call for call in turn.calls[1:] if call.name == tool.name and call.input.get(second.name) == number
    ]:
        return done[:1]
    totals = re.findall(arithmetic.NUMBER, turn.calls[-1].result)
    return [Call(tool.name, {first.name: convert(first, totals[-1]), second.name: number})] if totals else []


def _stepping_stone(goal: Tool, tools: Tools) -> list[Call]:
    """A tool without arguments that promises the value which the goal lacks."""
    needed = with_hints(frozenset().union(*(each.nouns for each in goal.parameters if each.required)))
    return [
        Call(tool.name, {})
        for tool in tools
        if not tool.parameters and needed & (tool.nouns | tool.described)
    ][:1]


def _from_result(tool: Tool, call: Call, turn: Turn, tools: Tools, is_goal: bool) -> list[Json]:
    own = _inputs(tool, turn.question, tools)[0]
    needed = missing(tool, own) or [each for each in tool.parameters if each.required and each.kind == "id"]
    if not needed:
        return []
    source, parameter = source_for(without_json_quotes(call.result), tool, tools), needed[0]
    found = labelled(parameter, source)
    if not found and (is_goal or parameter.nouns & content_words(call.name)):
        found = [
            each for each in candidates(parameter, source) if each.value.lower() not in turn.question.lower()
        ]
        found = found if parameter.kind == "id" else found[:1]
    values = dict.fromkeys(value for each in found if (value := convert(parameter, each.value)) is not None)
    rest = _inputs(tool, source.text, tools)[0] | own
    inputs = [rest | {parameter.name: [value] if parameter.is_list else value} for value in values]
    return [each for each in inputs if not missing(tool, each)]


def _only_lists(question: str) -> bool:
    said = words(question)
    return not lexicon.LISTING_WORDS.isdisjoint(said[:3]) and lexicon.READING_WORDS.isdisjoint(said)


def _not_yet_made(calls: list[Call], turn: Turn) -> list[Call]:
    made = {call.key for call in turn.calls}
    return [call for call in calls if call.key not in made]


def _history(turn: Turn) -> Iterator[str]:
    """The last few things said or returned before this turn: results first, since they hold exact ids."""
    blocks = [pair for pair, _ in zip(turn.earlier(), range(12), strict=False)]
    yield from (
        clip(text_of(block.get("content"))) for _, block in blocks if block.get("type") == "tool_result"
    )
    yield from (
        clip(block["text"]) for role, block in blocks if block.get("type") == "text" and role == "user"
    )
    yield from (
        clip(block["text"]) for role, block in blocks if block.get("type") == "text" and role != "user"
    )


def _context(turn: Turn, skipping: str) -> Iterator[str]:
    if results := [call.result for call in turn.calls if call.name != skipping and not call.failed]:
        yield "\n".join(results)
    yield from _history(turn)


def _best_effort(turn: Turn, allowed: Tools, tools: Tools, blanks: bool = True) -> list[Call]:
    """The most suitable tool, with blanks for whatever the conversation does not give."""
    text = clip("\n".join([*(without_json_quotes(call.result) for call in turn.calls), turn.question]))
    filled = {
        tool: fill(source_for(text, tool, tools), as_record=True)[0]
        for tool in (*rank(text, allowed), *allowed)
    }
    tool = min(filled, key=lambda tool: bool(missing(tool, filled[tool])))
    if missing(tool, filled[tool]) and not blanks:
        return []
    return [Call(tool.name, with_blanks(tool.parameters, filled[tool]), tool.on_server)]
