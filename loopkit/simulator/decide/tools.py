"""A tool definition, read once into the words that the rules match on."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.advice import Advice, names, read_advice
from loopkit.simulator.decide.schema import Parameter, read_fields
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.decide.words import clip, content_words, first_word, stems, with_hints, words
from loopkit.simulator.wire import Json

HINTS_THAT_ARE_VALUES = stems(f"{lexicon.CURRENCIES} {lexicon.LANGUAGES}")
WEB_SEARCH: Json = {
    "name": "web_search",
    "description": "Use it when a question needs the latest or recent news, online or on the internet.",
    "input_schema": {"properties": {"query": {"type": "string"}}, "required": ["query"]},
}


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    parameters: tuple[Parameter, ...]
    advice: Advice
    on_server: bool
    other_ids: frozenset[str] = frozenset()  # What the other tools call their ids.

    @cached_property
    def nouns(self) -> frozenset[str]:
        """The telling words of the name; of the description, for a name such as tool_a."""
        return content_words(self.name) or self.advice.topics & self.described

    @cached_property
    def cues(self) -> frozenset[str]:
        return with_hints(self.nouns)

    @cached_property
    def described(self) -> frozenset[str]:
        """Less "city", which says what a weather tool takes and not what it is for."""
        inputs = [each.nouns for each in self.parameters if each.kind in ("place", "query")]
        return self.advice.topics.union(*(each.nouns for each in self.parameters)).difference(*inputs)

    @cached_property
    def own_words(self) -> frozenset[str]:
        """What belongs to the asking, and so cannot be a value."""
        return self.cues.union(*(with_hints(each.nouns) for each in self.parameters)) - HINTS_THAT_ARE_VALUES

    @cached_property
    def required(self) -> list[Parameter]:
        return [each for each in self.parameters if each.required]

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(each.kind for each in self.parameters)

    @cached_property
    def hands_off(self) -> bool:
        return bool(re.match(r"(?i)transfer_?to|hand_?off|delegate|escalate", self.name))

    @cached_property
    def acts(self) -> bool:
        """It changes something."""
        return first_word(self.name) in lexicon.ACTIONS and not self.hands_off

    @cached_property
    def takes_the_answer(self) -> bool:
        """It looks nothing up, like a tool called final_result."""
        return bool(lexicon.ANSWER_TOOL_WORDS & set(words(self.name))) or "final response" in self.advice.text

    @cached_property
    def catches_all(self) -> bool:
        """A search whose description says when to use it, or that it covers most things."""
        said = set(words(self.advice.text))
        is_search = "query" in self.kinds and lexicon.SEARCH_WORDS & {*said, *words(self.name)}
        return bool(is_search and said & lexicon.CATCH_ALL_WORDS)

    @cached_property
    def is_record(self) -> bool:
        """Its arguments are the fields of one thing, so a list in the text is no reason to call it twice."""
        is_recorder = first_word(self.name) in lexicon.RECORDING_VERBS and len(self.parameters) > 2
        return self.takes_the_answer or is_recorder or len(self.parameters) > 4

    def call(self, arguments: Json) -> Call:
        return Call(self.name, arguments, self.on_server)

    def missing(self, arguments: Json) -> list[Parameter]:
        return [each for each in self.required if each.name not in arguments]

    def is_named_in(self, text: str) -> bool:
        return names(text, self.name)


Tools = tuple[Tool, ...]


def read_tools(turn: Turn) -> Tools:
    tools = turn.request.get("tools") or ()
    is_advised = any(str(tool.get("name")) in turn.system for tool in tools)
    return _read_tools(json.dumps(tools), turn.system if is_advised else "") if tools else ()


@lru_cache(maxsize=128)
def _read_tools(definitions: str, system: str) -> Tools:
    """Of the tools that the API defines, only web search is simulated."""
    tools = []
    for given in json.loads(definitions):
        on_server = str(given.get("type")).startswith("web_search")
        tool = WEB_SEARCH if on_server else given
        if isinstance(schema := tool.get("input_schema"), dict):
            parameters = read_fields(schema, schema, content_words(tool["name"]))
            advice = read_advice(tool["name"], clip(tool.get("description") or ""), system)
            tools.append(Tool(tool["name"], parameters, advice, on_server))
    ids = frozenset(
        noun for tool in tools for each in tool.parameters if each.kind == "id" for noun in each.nouns
    )
    return tuple(
        replace(tool, other_ids=ids.difference(*(each.nouns for each in tool.parameters))) for tool in tools
    )
