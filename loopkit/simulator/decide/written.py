"""The one wording that works for any tool: the call written out, such as refund(order="A-1", amount=30)."""

import ast
import json
import re

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.clauses import Clause
from loopkit.simulator.decide.progress import Declined
from loopkit.simulator.decide.tools import Tool, Tools
from loopkit.simulator.decide.words import STRING
from loopkit.simulator.wire import Json

JSON_WORDS = {"true": "True", "false": "False", "null": "None"}
SAMPLES = {"integer": "1", "number": "1", "boolean": "true", "object": "{}"}


def read_calls(clause: Clause, tools: Tools) -> list[tuple[Tool, Json]]:
    if clause.mood != "order" or {*filter(str.isalpha, clause.words)} - lexicon.SMALL_WORDS:
        raise Declined("A written call has to stand alone")
    texts = [token.text for token in clause.tokens if token.kind == "call"]
    return [(tool, _read(text, tool)) for text in texts for tool in tools if text.startswith(f"{tool.name}(")]


def example_call(tool: Tool) -> str:
    samples = {p: json.dumps(p.enum[0]) if p.enum else SAMPLES.get(p.type, '"..."') for p in tool.required}
    given = [p.name + (f"=[{text}]" if p.is_list else f"={text}") for p, text in samples.items()]
    return f"{tool.name}({', '.join(given)})"


def _read(text: str, tool: Tool) -> Json:
    """Exactly as written. A name need not be legal in Python: `from` is common."""
    piece = re.compile(rf"{STRING}|([\w.-]+)\s*=|\b(?:true|false|null)\b")
    names = list(filter(None, piece.findall(text)))
    source = piece.sub(lambda match: "" if match[1] else JSON_WORDS.get(match[0], match[0]), text)
    try:
        values = ast.literal_eval(f"[{source[len(tool.name) + 1 : -1]}]")
        names[:0] = [each.name for each in tool.parameters[: len(values) - len(names)]]
        return dict(zip(names, json.loads(json.dumps(values, allow_nan=False)), strict=True))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Declined("Each value of a written call has to be a JSON or Python literal", tool) from None
