"""Which calls come next: each clause of the question gets its calls, or is declined."""

import re
from itertools import islice, pairwise, product

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import read_sums, work_out
from loopkit.simulator.decide.choose import choose, inputs_for, look_up
from loopkit.simulator.decide.clauses import Clause, read_clauses
from loopkit.simulator.decide.talk import recall
from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Declined, Turn
from loopkit.simulator.decide.words import MOST_TOKENS, clip, content_words, sentences, stems, tokenize, words

MOST_CLAUSES = 30
FOLLOW_UP = re.compile(r"(?i).{0,9}\b(?:and|what about|how about|same for|i meant|now) .{1,40}|\S+(?: \S+)?")
FORBIDS = r"(?im)(?:^|[.!?] )(?:never|do not|don't) (?:call|use) (?:the )?(?:`?{}`?|(?:any )?tools)(?!`? ?\w)"
SETS_A_CONDITION = re.compile(r"(?i)\b(?:only|never|not|don't|unless|if|before|after|ask|without|limit)\b")
NEEDS_CONSENT = re.compile(r"(?i)\b(?:confirm|confirmation (?:before|first)|approval|permission|read.only)\b")
PASSED = re.compile(r"(?is)(?!.*(?:\b(?:false|no|not|denied)\b|n't)).*\b(?:true|yes|eligible|approved)\b")
HARMLESS = re.compile(r"(?i)find|look|describe|state|(?:do not )?answer|reply|report|summari[sz]e|thank")


def plan(turn: Turn) -> dict[Clause, Declined]:
    """Fills `turn.due`, and returns the clauses that were declined."""
    clauses, refusals = read_clauses(turn.question, turn.tools), {}
    tokens = tokenize(turn.question, tuple(tool.name for tool in turn.tools))
    if len(clauses) > MOST_CLAUSES or len(tokens) == MOST_TOKENS:
        return dict.fromkeys(clauses[:1], Declined("The question is too long for me"))
    if re.search(FORBIDS.format(r"\S+"), orders := f"{turn.system}\n{clip(turn.question)}"):
        turn.tools = tuple(t for t in turn.tools if not re.search(FORBIDS.format(re.escape(t.name)), orders))
    for clause in clauses:
        due = {call.name for call in turn.due}
        changes = any(t.actions and (clause.verb in t.actions or t.name in due) for t in turn.tools)
        if due and (clause.refers_back or changes) and "call" not in clause.kinds:
            break  # Only lookups that do not depend on each other are made together.
        try:
            _serve(clause, [each for each in clauses if each is not clause], turn)
        except Declined as refusal:
            refusals[clause] = refusal
    if turn.calls and not turn.done and not any(call.failed for call in turn.calls):
        del turn.due[: len(turn.calls)]  # Another model worded those calls. They are not made twice.
    return refusals


def _serve(clause: Clause, others: list[Clause], turn: Turn) -> None:
    if clause.mood in ("negation", "statement") or not (tools := turn.tools):
        raise Declined
    if clause.mood != "condition" and any(each.words[0] in lexicon.CONDITIONS for each in others):
        raise Declined("I do not judge conditions")
    context = [call.result for call in reversed(turn.done) if not call.failed]
    context += [" . ".join(each.text for each in others if each.mood != "negation")]
    context += [text for _, text in islice(turn.said(), 4 if clause.refers_back else 0)]
    named = [t for t in tools if t.is_named_in(clause.text) or (len(tools) == 1 and "tool" in clause.words)]
    is_a_call = clause.verb in lexicon.NAMING_VERBS or "call" in clause.kinds
    named = [tool for tool in named if clause.mood == "order" and (is_a_call or not tool.has_side_effects)]
    ordered = named or [tool for tool in tools if clause.mood == "order" and clause.verb in tool.actions]
    if "call" not in clause.kinds and (sums := read_sums(clause.text)):
        work_out(sums, turn)
    elif any(t.has_side_effects and not all(_leaves_standing(o, t, turn) for o in others) for t in ordered):
        raise Declined("The rest of the question leaves that change in doubt", ordered[0])
    elif "call" in clause.kinds:
        _make_written_calls(clause, turn)
    elif named:  # With no value of its own, "Use the add tool" may only comment on the clause before it.
        served = () if re.search(r"[A-Z\d\"']", clause.text[1:]) else turn.done + turn.due
        for tool in (tool for tool in named if all(call.name != tool.name for call in served)):
            turn.make(tool, inputs_for(tool, clause, context, 20) if tool.parameters else [{}])
    elif ordered:
        _change(clause, ordered, context, turn)
    else:
        _ask(clause, [tool for tool in tools if not tool.has_side_effects], context, turn)


def _make_written_calls(clause: Clause, turn: Turn) -> None:
    if clause.mood != "order" or {*filter(str.isalpha, clause.words)} - lexicon.ABOUT_A_CALL:
        raise Declined("A written call has to stand alone")
    try:
        for token, tool in product(clause.tokens, turn.tools):
            turn.make(tool, [tool.read_call(token.text)] if token.text.startswith(f"{tool.name}(") else [])
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Declined("Each value of a written call has to be a JSON or Python literal", tool) from None


def _ask(clause: Clause, tools: list[Tool], context: list[str], turn: Turn) -> None:
    said = clause.stems
    if FOLLOW_UP.fullmatch(clause.source) and not any(tool.relevance(said) for tool in tools):
        before = next((text for role, text in turn.said() if role == "user"), "")
        said |= content_words(before)  # "And in Lima?" has the subject of the question before it.
    try:
        look_up(clause, tools, said, context, turn)
    except Declined as refusal:
        search = next((tool for tool in tools if tool.is_general_search and not said & tool.not_for), None)
        if not search or refusal.tool or turn.done + turn.due or recall(clause, turn):
            raise
        if "tool" in search.name:  # It finds other tools, so any task is a query.
            turn.make(search, inputs_for(search, read_clauses(f"search for: {clause.text}")[0], []))
        elif clause.verb in lexicon.ASKING | {"tell", "find"} and not {"my", "i"} & {*clause.words}:
            look_up(clause, tools, said | search.described, context, turn)
        else:
            raise


def _change(clause: Clause, ordered: list[Tool], context: list[str], turn: Turn) -> None:
    allowed = [tool for tool in ordered if _is_allowed(tool, [clause.text, *context], turn)]
    tool, inputs = choose(clause, ordered, clause.stems, context)
    is_plain = (any(inputs) and clause.verb != "make") or len(clause.stems & tool.vocabulary) > 1
    if not is_plain or {*words(tool.name)} & {"on", "off", "in", "out", "up", "down"} - {*clause.words}:
        raise Declined("That does not say plainly what to change", tool)
    joined = {word for before, word in pairwise(clause.words) if before in ("and", ",", ".")}
    if any(joined & each.actions for each in turn.tools):
        raise Declined("I cannot tell where the text ends and the next order begins", tool)
    if tool not in allowed:
        raise Declined(f"I cannot tell that the conditions for {tool.name} are met", tool)
    turn.make(tool, inputs)


def _is_allowed(tool: Tool, context: list[str], turn: Turn) -> bool:
    """A description may ask for a check first. No other condition on a change can be judged."""
    rules = [each for each in sentences(turn.system) if stems(each) & tool.named]
    is_met = not any(map(SETS_A_CONDITION.search, rules)) and "only" not in tool.description.lower()
    about, reads = tool.description, [each for each in turn.tools if not each.has_side_effects]
    linked = [each for each in reads if each.is_named_in(about) or tool.is_named_in(each.description)]
    checks = [each for each in linked if SETS_A_CONDITION.search(about + each.description)]
    if results := [turn.make(check, inputs_for(check, Clause("", ()), context)) for check in checks]:
        is_met = all(calls and all(PASSED.match(call.result) for call in calls) for calls in results)
    return is_met and not NEEDS_CONSENT.search(f"{turn.system} {tool.description}")


def _leaves_standing(other: Clause, tool: Tool, turn: Turn) -> bool:
    """Beside a change may stand only another order, a lookup, or a plain fact about the thing to change."""
    if other.mood == "order" and ("call" in other.kinds or any(other.verb in t.actions for t in turn.tools)):
        return True
    is_plain = lexicon.VAGUE.isdisjoint(other.words) and other.mood != "condition"
    if other.mood == "statement":
        is_about_it = other.verb == "it" or other.stems & tool.vocabulary or other.kinds - {"word", "mark"}
        return bool(is_about_it) and is_plain and {"will", "t", *tool.actions}.isdisjoint(other.words)
    is_a_lookup = other.verb in lexicon.READ_VERBS | lexicon.QUESTION_WORDS | lexicon.NAMING_VERBS
    is_a_lookup = is_a_lookup and is_plain and any(each.relevance(other.stems) for each in turn.tools)
    return bool(is_a_lookup or HARMLESS.match(other.text) or read_sums(other.text))
