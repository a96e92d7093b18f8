"""Chaining: a value in one result becomes the argument of the next call."""

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arguments import fill
from loopkit.simulator.decide.candidates import Source, candidates, labelled
from loopkit.simulator.decide.choose import rank
from loopkit.simulator.decide.mentions import without_json_quotes
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import content_words, words

MOST_RESULTS_READ = 20


def follow_a_result(turn: Turn, tools: Tools) -> list[Call]:
    """Follow a search to its best hit, and any other result while the question is still open."""
    results = [call for call in turn.calls[-MOST_RESULTS_READ:] if not call.failed]
    if not results or (len(tools) == 1 and "id" not in tools[0].kinds):
        return []
    used = {call.name for call in turn.calls}
    asked = content_words(turn.question)
    unanswered = asked.difference(
        *(content_words(call.result) for call in results), *(tool.cues for tool in tools if tool.name in used)
    )
    usable = [tool for tool in tools if _can_follow(tool, turn, tools)]
    unused = [tool for tool in usable if tool.name not in used]
    goals = [tool for tool in unused if unanswered and (asked & tool.cues or unanswered & tool.described)]
    calls: dict[str, Call] = {}
    for call in results:
        if any(tool.name == call.name and "query" in tool.kinds for tool in tools):
            found = _open_hits(call, usable, turn)
        else:
            # Any tool may be a step towards a goal, and a result may refer to another of its own kind.
            steps = [tool for tool in usable if goals or (unanswered and tool.name == call.name)]
            found = _first_to_fit(call, goals, turn, guess=True) or _first_to_fit(
                call, steps, turn, guess=False
            )
        calls |= {each.key: each for each in found if not turn.times_made[each.key]}
    return list(calls.values())


def _can_follow(tool: Tool, turn: Turn, tools: Tools) -> bool:
    if tool.takes_the_answer or "query" in tool.kinds or not tool.parameters:
        return False
    return not tool.acts or tool in rank(turn.question, tools)


def _open_hits(search: Call, usable: list[Tool], turn: Turn) -> list[Call]:
    said = words(turn.question)
    if not lexicon.LISTING_WORDS.isdisjoint(said[:3]) and lexicon.READING_WORDS.isdisjoint(said):
        return []
    fetchers = [tool for tool in usable if "id" in tool.kinds or "url" in tool.kinds or "path" in tool.kinds]
    hits = _first_to_fit(search, fetchers, turn, guess=True) if not search.on_server else []
    return hits[:1] if lexicon.ALL_OF_THEM.isdisjoint(said) else hits


def _first_to_fit(call: Call, tools: list[Tool], turn: Turn, guess: bool) -> list[Call]:
    return next((calls for tool in tools if (calls := _calls_from(call, tool, turn, guess))), [])


def _calls_from(call: Call, tool: Tool, turn: Turn, guess: bool) -> list[Call]:
    """The result has to label the value ("customer C-17"), unless a guess is allowed."""
    own = fill(tool, turn.question)[0]
    # In "the weather in the capital of France", France was for the first call and not for this one.
    spent = [
        each for each in tool.required if own.get(each.name) in call.input.values() and each.kind == "place"
    ]
    needed = (
        tool.missing(own) or [each for each in tool.required if each.kind == "id"] or (spent if guess else [])
    )
    if not needed or not needed[0].takes_a_mention:
        return []
    parameter, source = needed[0], Source(without_json_quotes(call.result), tool)
    found = labelled(parameter, source)
    if not found and guess:
        found = [
            each for each in candidates(parameter, source) if each.value.lower() not in turn.question.lower()
        ]
        found = found if parameter.kind == "id" else found[:1]
    values = dict.fromkeys(parameter.convert(each.value) for each in found)
    fresh = [
        value
        for value in values
        if value is not None and (tool.name != call.name or value not in call.input.values())
    ]
    rest = fill(tool, source.text)[0] | own if len(needed) > 1 else own
    inputs = [rest | {parameter.name: [value] if parameter.is_list else value} for value in fresh]
    return [tool.call(each) for each in inputs if not tool.missing(each)]
