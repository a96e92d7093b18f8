"""A reply that has to fit a schema: a forced call, or JSON output. What the text lacks gets a placeholder."""

import re
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.arguments import Values, bind
from loopkit.simulator.decide.clauses import Clause
from loopkit.simulator.decide.tools import Parameter, Tool, read_fields
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import clip, sentences, stems, tokenize, with_related, words
from loopkit.simulator.wire import Json

MOST_FIELDS = 200  # This also ends a cycle of $refs.
UNKNOWN = "<UNKNOWN>"
PLACEHOLDERS = {"number": 0, "integer": 0, "boolean": False}
TAKES_THE_ANSWER = re.compile(r"(?i)final|submit|extract|respond|answer|output")


def forced_call(turn: Turn, tools: tuple[Tool, ...]) -> Call:
    """With its lookups done, a forced model hands in its answer or repeats itself."""
    answers = [tool for tool in tools if TAKES_THE_ANSWER.search(tool.name)]
    made = [call for call in turn.calls if not call.on_server and call.name in (tool.name for tool in tools)]
    if made and not answers:
        return made[-1]
    inputs = {tool: extract(turn, tool.schema) for tool in (answers if turn.calls and answers else tools)}
    said = stems(clip(turn.question))
    rank = {t: (UNKNOWN not in str(inputs[t]), t.relevance(said), t in answers) for t in inputs}
    tool = max(rank, key=rank.__getitem__)
    return Call(tool.name, inputs[tool], tool.on_server)


def extract(turn: Turn, schema: Json) -> Any:
    """A tool's name says what its result is: "country: Mexico" for get_user_country."""
    found = "".join(f"{c.name.rpartition('_')[2]}: {c.result}. {c.input}. " for c in turn.calls[-20:])
    text = clip(re.sub(r"""["'{}]""", " ", found) + turn.question)
    tree, waiting = dict[Parameter, list[Parameter]](), [root := Parameter("", schema, schema, True)]
    for each in waiting:
        tree[each] = read_fields(each.schema, schema) if len(waiting) < MOST_FIELDS or each is root else []
        waiting += tree[each] if len(tree) < 40 else [field for field in tree[each] if field.is_required]
    leaves = [each for each in tree if each.type != "object"]
    values, _ = bind(Tool("", "", {}, *leaves), Clause(text, tokenize(text)), is_forced=True)
    for each in leaves:
        if each.type == "boolean" and each in values:  # "Does not want a demo."
            said = next((words(s) for s in sentences(text) if stems(s) & each.labels), [])
            values[each] = [values[each][0] and lexicon.NEGATIONS.isdisjoint(said)]
        elif hinted := [each.options[key] for key in each.options if (with_related(key) - key) & stems(text)]:
            values.setdefault(each, hinted[:1])
        elif each.is_required and each.kind in ("text", "query"):
            values.setdefault(each, [clip("\n".join(call.result for call in turn.calls) or turn.question)])
    return _filled(root, tree, values)[0]


def _filled(parameter: Parameter, tree: dict[Parameter, list[Parameter]], values: Values) -> tuple[Any, bool]:
    """The value, and whether the text gave any of it."""
    fields = {each: _filled(each, tree, values) for each in tree.get(parameter, [])}
    whole = {each.name: value for each, (value, is_given) in fields.items() if is_given or each.is_required}
    if found := [whole] if any(is_given for _, is_given in fields.values()) else values.get(parameter):
        return found if parameter.is_list else found[0], True
    if parameter.is_nullable or parameter.is_list:
        return None if parameter.is_nullable else [], False
    blank = whole if parameter.type == "object" else PLACEHOLDERS.get(parameter.type, UNKNOWN)
    unsure = [each for each in parameter.enum if each in ("unknown", "other", "neutral")]
    return [*unsure, *parameter.enum, blank][0], False
