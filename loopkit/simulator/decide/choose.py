"""Which tool a clause calls. It calls one only if that tool accounts for the whole clause."""

import re
from contextlib import suppress

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arguments import bind, values_in
from loopkit.simulator.decide.clauses import Clause
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Call, Declined, Turn
from loopkit.simulator.decide.words import Stems, clip, content_words, stems
from loopkit.simulator.wire import Json

Step = tuple[Tool, list[Json]]
LONGEST_CHAIN = 12
FINDING = ("look", "find", "search")
ASKS_FOR_A_LIST = re.compile(r"(?i)(?:find|search|list|which|look)\b(?!.*\b(?:read|open|say|says)\b)")


def inputs_for(tool: Tool, clause: Clause, context: list[str], tolerated: int = 0) -> list[Json]:
    """One input for each call. A lookup may overlook a few words, but no value and no negation."""
    values, unexplained = bind(tool, clause)
    for each in tool.parameters:
        if each not in values and (each.is_required or (each.enum and not tool.has_side_effects)):
            found = next(filter(None, (values_in(text, tool, each) for text in context)), [])
            if len(found) == 1 or (found and each.kind == "id" and not clause.tokens):
                values[each] = found
            elif each.is_required:
                raise Declined(f"I found no value for `{each.name}` that I am sure of", tool)
    for phrase in unexplained:
        said = phrase.values[0].lower()
        if (said == "today" and not tool.actions) or (said == "tomorrow" and "forecast" in tool.name):
            continue
        tolerated -= len(said.split())
        matters = phrase.kind not in ("words", "vague") or said in lexicon.NEVER_OVERLOOKED
        if tolerated < 0 or matters or tool.has_side_effects:
            raise Declined(f'I cannot tell what "{clip(phrase.values[0], 60)}" means for {tool.name}', tool)
    several = [each for each in values if values[each][1:] and not each.is_list]
    if several[1:]:
        raise Declined("I cannot tell which values belong together", tool)
    shared = {p.name: values[p] if p.is_list else values[p][0] for p in tool.parameters if p in values}
    return [shared | {each.name: value} for each in several for value in values[each]] or [shared]


def choose(clause: Clause, tools: list[Tool], said: Stems, context: list[str]) -> Step:
    """The one tool that fits best. The more words of the clause it matches, the more it may overlook."""
    fitting, refusals = {}, []
    merit = {tool: tool.relevance(said) + 3 * (clause.verb in tool.verbs) for tool in tools}
    for tool in sorted(tools, key=lambda tool: -merit[tool]):
        if 0 < 3 * merit[tool] < max(merit.values()) and "id" not in clause.kinds:
            continue  # A much better tool was meant.
        matched = len(said & tool.trigger_words) or int(any(each.relevance(said) for each in tools))
        is_sure = clause.kinds & lexicon.UNMISTAKABLE and tool.parameters
        tolerated = matched * (20 if is_sure else 1) - (not tool.parameters)
        try:
            fitting[tool] = inputs_for(tool, clause, context, max(tolerated, 0))
        except Declined as refusal:
            refusals += [refusal] if tool.relevance(said) or tool.has_side_effects else []
    rank = {tool: (any(inputs), merit[tool]) for tool, inputs in fitting.items()}
    best = [tool for tool in rank if rank[tool] == max(rank.values())]
    if not best:
        raise next(iter(refusals), Declined())
    if best[1:] and said & best[0].trigger_words == said & best[1].trigger_words:
        raise Declined(f"It fits {best[0].name} and {best[1].name} equally", best[0])
    return best[0], fitting[best[0]]


def look_up(clause: Clause, tools: list[Tool], said: Stems, context: list[str], turn: Turn) -> None:
    """Call tools that only read, until they and their results have covered the words of the clause."""
    step: Step | None = choose(clause, _candidates(clause, tools, said), said, context)
    results: list[Call] = []
    while step and len(results) < LONGEST_CHAIN + len(step[1]) and (made := turn.make(*step)):
        results += made
        said -= step[0].trigger_words
        found = content_words(" ".join(call.result for call in results))
        # "Depot D-3" answers "Which depot?", and is only a step towards "When does the depot close?".
        said -= found - step[0].rivals_words if said & content_words(clause.text) - found else found
        step = _next_step(clause, tools, said, results)


def _candidates(clause: Clause, tools: list[Tool], said: Stems) -> list[Tool]:
    is_a_verb = clause.verb in lexicon.VERBS or "id" in clause.kinds or {"a", "the"} & {*clause.words[1:2]}
    if clause.mood == "order" and is_a_verb and (task := content_words(clause.verb)):
        tools = [tool for tool in tools if task <= tool.trigger_words]  # "Write about rain" is no lookup.
    if re.match(r"(?i)why|how (?:do|can|to) |what (?:happens|if)", clause.text) and "id" not in clause.kinds:
        tools = [tool for tool in tools if tool.is_search]
    if wanted := [tool for tool in tools if tool.relevance(said)]:  # An id may start a chain to them.
        return wanted + [t for t in tools if any(stems(p.id_prefix) & said for p in t.takes("id"))]
    # "Look up K-17" names no subject, so it goes to the one tool that takes such a value.
    has_a_shape = clause.kinds & lexicon.UNMISTAKABLE and clause.verb in lexicon.FILLER
    kinds = ("id", "path", "url", "other") if has_a_shape else ("person", "query", "title")
    return [t for t in tools if t.takes(*kinds)] if has_a_shape or clause.verb in FINDING else []


def _next_step(clause: Clause, tools: list[Tool], said: Stems, results: list[Call]) -> Step | None:
    """A lookup for a word that is still open, a step towards one, or the record that a result points to."""
    used, given = {call.name for call in results}, [call.input for call in results]
    wanted = [tool for tool in tools if tool.name not in used and tool.relevance(said)]
    found = [call.result for call in reversed(results) if not call.failed]
    is_a_hit = any(tool.is_search and not tool.on_server and tool.name == results[0].name for tool in tools)
    unmet = content_words(clip(clause.source)) - content_words(" ".join([*found, *used, results[0].key]))
    is_reading = is_a_hit and not ASKS_FOR_A_LIST.match(clause.text) and (unmet or len(used) == 1)
    for tool in [*wanted, *tools]:
        is_a_step = tool.name not in used and (wanted or ("who" in clause.words and "nam" in tool.described))
        with suppress(Declined):
            if tool in wanted or ((is_a_step or is_reading) and tool.takes("id")):
                inputs = inputs_for(tool, Clause("", ()), found + [clause.text] * ("and" in clause.words))
                if fresh := [each for each in inputs if each and (tool in wanted or each not in given)]:
                    return tool, fresh[:1] if is_a_hit else fresh
    return None
