"""Which calls come next: each clause of the question gets its calls, or is declined."""

import re
from contextlib import suppress
from itertools import islice, pairwise

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arithmetic import read_sums, work_out
from loopkit.simulator.decide.choose import choose, inputs_for, look_up
from loopkit.simulator.decide.clauses import ASKING, Clause, read_clauses
from loopkit.simulator.decide.progress import Declined, Progress, Waiting
from loopkit.simulator.decide.recall import recall
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Turn
from loopkit.simulator.decide.words import MOST_TOKENS, clip, content_words, sentences, stems, tokenize
from loopkit.simulator.decide.written import read_calls
from loopkit.simulator.wire import Json

Refusals = dict[Clause, Declined]
MOST_CLAUSES = 30
REFERS_BACK = frozenset({"it", "its", "that", "their", "them", "there", "his", "her", "him", "result"})
FOLLOW_UP = re.compile(r"(?i).{0,9}\b(?:and|what about|how about|same for|i meant|now) .{1,40}|\S+(?: \S+)?")
FORBIDS = r"(?im)(?:^|[.!?] )(?:never|do not|don't) (?:call|use) (?:the )?(?:`?{}`?|(?:any )?tools)(?!`? ?\w)"
SETS_A_CONDITION = re.compile(r"(?i)\b(?:only|never|not|don't|unless|if|before|after|ask|without|limit)\b")
NEEDS_CONSENT = re.compile(r"(?i)\b(?:confirm|confirmation (?:before|first)|approval|permission|read.only)\b")
PASSED = re.compile(r"(?is)(?!.*(?:\b(?:false|no|not|denied)\b|n't)).*\b(?:true|yes|eligible|approved)\b")
HARMLESS = re.compile(r"(?i)(?:find|look|describe|state|(?:do not )?answer|reply|report|summari[sz]e|thank)")


def plan(turn: Turn, tools: Tools) -> tuple[Progress, Refusals]:
    clauses, progress, refusals = read_clauses(turn.question, tools), Progress(turn), Refusals()
    if len(clauses) > MOST_CLAUSES or len(tokenize(turn.question)) == MOST_TOKENS:
        return progress, dict.fromkeys(clauses[:1], Declined("The question is too long for me"))
    if re.search(FORBIDS.format(r"\S+"), orders := f"{turn.system}\n{clip(turn.question)}"):
        tools = tuple(tool for tool in tools if not re.search(FORBIDS.format(re.escape(tool.name)), orders))
    for clause in clauses:
        # Only lookups that do not depend on each other are made together.
        due = {call.name for call in progress.due}
        depends = REFERS_BACK & {*clause.words} and "is it" not in clause.text
        depends = depends or any(t.actions and (clause.verb in t.actions or t.name in due) for t in tools)
        if progress.due and depends and "call" not in clause.kinds:
            break
        try:
            with suppress(Waiting):
                _serve(clause, [each for each in clauses if each is not clause], tools, progress)
        except Declined as refusal:
            refusals[clause] = refusal
    return progress, refusals


def _serve(clause: Clause, others: list[Clause], tools: Tools, progress: Progress) -> None:
    if clause.mood in ("negation", "statement") or not tools:
        raise Declined
    if clause.mood != "condition" and any(each.words[0] in lexicon.CONDITIONS for each in others):
        raise Declined("I do not judge conditions")
    if "call" not in clause.kinds and (sums := read_sums(clause.text)):
        work_out(sums, [tool for tool in tools if tool.is_named_in(clause.source)], tools, progress)
        return
    context = [call.result for call in reversed(progress.done) if not call.failed]
    context += [" . ".join(each.text for each in others if each.mood != "negation")]
    context += [text for _, text in islice(progress.turn.said(), 4 if REFERS_BACK & {*clause.words} else 0)]
    is_meant = len(tools) == 1 and "tool" in clause.words
    named = [tool for tool in tools if is_meant or tool.is_named_in(clause.text)]
    is_a_call = clause.verb in lexicon.NAMING_VERBS or "call" in clause.kinds
    named = [tool for tool in named if clause.mood == "order" and (is_a_call or not tool.has_side_effects)]
    ordered = named or [tool for tool in tools if clause.mood == "order" and clause.verb in tool.actions]
    if any(tool.has_side_effects for tool in ordered) and any(_casts_doubt(each, tools) for each in others):
        raise Declined("The rest of the question leaves that change in doubt", ordered[0])
    if "call" in clause.kinds:
        progress.make_all(read_calls(clause, tools))
    elif named:  # With no value of its own, "Use the add tool" may only comment on the clause before it.
        served = () if re.search(r"[A-Z\d\"']", clause.text[1:]) else progress.done + progress.due
        named = [tool for tool in named if all(call.name != tool.name for call in served)]
        needy = [tool for tool in named if tool.parameters]
        inputs = {t: inputs_for(t, clause, context, 0 if t.has_side_effects else 20) for t in needy}
        progress.make_all([(tool, each) for tool in named for each in inputs.get(tool, [{}])])
    elif ordered and (clause.verb != "open" or "id" not in clause.kinds):
        _change(clause, *choose(clause, ordered, clause.stems, context), tools, progress)
    else:
        _ask(clause, [tool for tool in tools if not tool.has_side_effects], context, progress)


def _ask(clause: Clause, tools: list[Tool], context: list[str], progress: Progress) -> None:
    said = clause.stems
    if FOLLOW_UP.fullmatch(clause.source) and not any(tool.relevance(said) for tool in tools):
        before = next((text for role, text in progress.turn.said() if role == "user"), "")
        said |= content_words(before)  # "And in Lima?" has the subject of the question before it.
    try:
        look_up(clause, tools, said, context, progress)
    except Declined as refusal:
        search = next((tool for tool in tools if tool.is_general_search and not said & tool.not_for), None)
        if not search or refusal.tool or progress.done + progress.due or recall(clause, progress.turn):
            raise
        if "tool" in search.name:  # It finds other tools, so any task is a query.
            progress.make(search, inputs_for(search, read_clauses(f"search for: {clause.text}")[0], []))
        elif clause.verb in ASKING | {"tell", "find"} and not {"my", "i"} & {*clause.words}:
            look_up(clause, tools, said | search.described, context, progress)
        else:
            raise


def _change(clause: Clause, tool: Tool, inputs: list[Json], tools: Tools, progress: Progress) -> None:
    """A description may ask for a check first. No other condition on a change can be judged."""
    is_its_verb = stems(clause.verb) <= stems(" ".join(tool.verbs))
    if not (is_its_verb and any(inputs)) and len(clause.stems & tool.vocabulary) < 2:
        raise Declined("That does not say plainly what to change", tool)
    joined = {word for before, word in pairwise(clause.words) if before in ("and", "then")}
    if ":" not in clause.words and any(joined & each.actions for each in tools):
        raise Declined("I cannot tell where the text ends and the next order begins", tool)
    rules = [each for each in sentences(progress.turn.system) if stems(each) & tool.named]
    is_limited = any(map(SETS_A_CONDITION.search, rules)) or "only" in tool.description.lower()
    for check in (t for t in tools if t.is_named_in(tool.description) or tool.is_named_in(t.description)):
        if not check.has_side_effects and SETS_A_CONDITION.search(tool.description + check.description):
            results = progress.make(check, inputs_for(check, Clause("", ()), [str(inputs)]))
            is_limited = not all(PASSED.match(call.result) for call in results)
    if is_limited or NEEDS_CONSENT.search(f"{progress.turn.system} {tool.description}"):
        raise Declined(f"I cannot tell that the conditions for {tool.name} are met", tool)
    progress.make(tool, inputs)


def _casts_doubt(clause: Clause, tools: Tools) -> bool:
    """Whether this clause could hold back an order that stands beside it."""
    actions, words = set[str]().union(*(tool.actions for tool in tools)), {*clause.words}
    if clause.mood == "order" and (clause.verb in actions or "call" in clause.kinds):
        return False
    if clause.mood == "condition" or words & {*lexicon.HEDGES, "said", "mean", "mind", "tomorrow"}:
        return True
    if clause.mood == "statement":
        is_about_the_order = actions & words and {"t", "not", "will", "ll"} & words
        return bool(is_about_the_order) or clause.verb in ("that", "this", "you")
    is_a_lookup = clause.verb in lexicon.READ_VERBS | lexicon.QUESTION_WORDS | lexicon.NAMING_VERBS
    is_a_lookup = is_a_lookup and any(tool.relevance(clause.stems) for tool in tools)
    return not (is_a_lookup or HARMLESS.match(clause.text) or read_sums(clause.text))
