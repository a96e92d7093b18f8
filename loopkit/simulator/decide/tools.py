"""A tool definition, read once into the words and kinds of value that the rules match on."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.turn import Call
from loopkit.simulator.decide.words import clip, content_words, first_word, sentences, stem, with_hints, words
from loopkit.simulator.wire import Json

DEEPEST_SCHEMA = 3  # This also ends a cycle of $refs.
MOST_FIELDS = 24
KIND_OF_WORD = {word: kind for kind, names in lexicon.KINDS.items() for word in names.split()}
EXAMPLE_ID = re.compile(r"\b([A-Za-z]{1,12})[-_]\\?[\dNXd\[]")
WARNING = re.compile(r"(?i)\b(?:do not|don't|does not|never|avoid|cannot|not for)\b")
WEB_SEARCH = {
    "name": "web_search",
    "description": "Use it when a question needs the latest or recent news, online or on the internet.",
    "input_schema": {"properties": {"query": {"type": "string"}}, "required": ["query"]},
}


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    type: str
    kind: str  # A key of lexicon.KINDS, "number" or "other".
    required: bool
    nullable: bool
    nouns: frozenset[str]  # "customer" for customer_id.
    options: tuple[Any, ...]
    id_prefix: str  # From an example in the description, such as note-001.
    is_list: bool
    fields: tuple["Parameter", ...]

    @property
    def takes_a_mention(self) -> bool:
        is_plain = self.type in ("string", "integer", "number") and not self.options
        return is_plain and self.kind not in ("text", "query", "expression")

    def convert(self, text: str) -> Any:
        """The text as a value of this type; None if it is not one."""
        if self.type not in ("integer", "number"):
            return text
        digits = re.match(r"(-?\d{1,30})(\.\d{1,30})?(?!\d)", text.replace(",", ""))
        return digits and (float(digits[0]) if digits[2] and self.type == "number" else int(digits[1]))


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    parameters: tuple[Parameter, ...]
    nouns: frozenset[str]  # The telling words of the name.
    cues: frozenset[str]  # Those, and the words that hint at them.
    described: frozenset[str]
    warned: frozenset[str]  # Words found only where the description says to stay away.
    on_server: bool
    takes_the_answer: bool  # It looks nothing up, like a tool called final_result.
    catches_all: bool  # A search whose description says when to use it.
    other_ids: frozenset[str] = frozenset()  # What the other tools call their ids.

    @cached_property
    def own_words(self) -> frozenset[str]:
        return self.cues.union(*(parameter.nouns for parameter in self.parameters))

    @cached_property
    def acts(self) -> bool:
        return first_word(self.name) in lexicon.ACTIONS

    @cached_property
    def is_operator(self) -> bool:
        return [parameter.kind for parameter in self.parameters] == ["number", "number"]

    @cached_property
    def is_record(self) -> bool:
        """Its arguments are the fields of one thing, so a list in the text is no reason to call it twice."""
        is_recorder = first_word(self.name) in lexicon.RECORDING_VERBS and len(self.parameters) > 2
        return self.takes_the_answer or is_recorder or len(self.parameters) > 4

    def call(self, arguments: Json) -> Call:
        return Call(self.name, arguments, self.on_server)

    def missing(self, arguments: Json) -> list[Parameter]:
        return [each for each in self.parameters if each.required and each.name not in arguments]

    def takes(self, kind: str) -> bool:
        return any(parameter.kind == kind for parameter in self.parameters)

    def is_named_in(self, text: str) -> bool:
        """A one-word name such as `add` counts only where the text treats it as a name."""
        if self.name not in text:
            return False
        name = re.escape(self.name)
        return bool(
            re.search(rf"[`']{name}[`']|\b{name} tool" if self.name.isalpha() else rf"\b{name}\b", text)
        )


Tools = tuple[Tool, ...]


def read_tools(request: Json) -> Tools:
    return _read_tools(json.dumps(tools)) if (tools := request.get("tools")) else ()


@lru_cache(maxsize=128)
def _read_tools(definitions: str) -> Tools:
    """Of the tools that the API defines, only web search is simulated."""
    tools = []
    for tool in json.loads(definitions):
        if str(tool.get("type")).startswith("web_search"):
            tools.append(_read_tool(WEB_SEARCH, on_server=True))
        elif isinstance(tool.get("input_schema"), dict):
            tools.append(_read_tool(tool, on_server=False))
    ids = frozenset(
        noun for tool in tools for each in tool.parameters if each.kind == "id" for noun in each.nouns
    )
    return tuple(
        replace(tool, other_ids=ids.difference(*(each.nouns for each in tool.parameters))) for tool in tools
    )


def _read_tool(tool: Json, on_server: bool) -> Tool:
    name, schema, description = tool["name"], tool["input_schema"], clip(tool.get("description") or "")
    parameters = _fields(schema, schema, content_words(name), depth=0)
    clauses = [clause for sentence in sentences(description) for clause in sentence.split(";")]
    advice = " ".join(clause for clause in clauses if not WARNING.search(clause))
    described = content_words(advice).union(*(parameter.nouns for parameter in parameters))
    nouns = content_words(name)
    # "City" says what a weather tool takes, not what it is for.
    described -= {
        noun for each in parameters if nouns and each.kind in ("place", "query") for noun in each.nouns
    }
    is_search = stem("search") in nouns and any(parameter.kind == "query" for parameter in parameters)
    return Tool(
        name,
        parameters,
        nouns,
        cues=with_hints(nouns),
        described=described,
        warned=content_words(description) - content_words(advice) - described - nouns,
        on_server=on_server,
        takes_the_answer=not lexicon.ANSWER_TOOL_WORDS.isdisjoint(words(name)) or "final response" in advice,
        catches_all=is_search and not lexicon.CATCH_ALL_WORDS.isdisjoint(words(advice)),
    )


def _fields(schema: Json, root: Json, tool_nouns: frozenset[str], depth: int) -> tuple[Parameter, ...]:
    properties, required = schema.get("properties"), schema.get("required")
    if not isinstance(properties, dict) or depth >= DEEPEST_SCHEMA:
        return ()
    required = required if isinstance(required, list) else []
    return tuple(
        _parameter(name, field, name in required, root, tool_nouns, depth)
        for name, field in list(properties.items())[:MOST_FIELDS]
    )


def _parameter(
    name: str, field: Any, required: bool, root: Json, tool_nouns: frozenset[str], depth: int
) -> Parameter:
    schema, type_, nullable = _resolve(field, root)
    about = clip(f"{schema.get('description', '')} {schema.get('pattern', '')}")
    is_list = type_ == "array"
    if is_list:
        schema, type_, _ = _resolve(schema.get("items"), root)
    kind = _kind(name, type_, f"{schema.get('format', '')} {about}", tool_nouns)
    nouns = content_words(name) - {"id", "number"} or (tool_nouns if kind == "id" else frozenset())
    options = [schema["const"]] if "const" in schema else schema.get("enum")
    example = EXAMPLE_ID.search(about)
    return Parameter(
        name,
        type_,
        kind,
        required,
        nullable,
        nouns,
        options=tuple(options) if isinstance(options, list) else (),
        id_prefix=stem(example[1].lower()) if example else "",
        is_list=is_list,
        fields=_fields(schema, root, tool_nouns, depth + 1),
    )


def _resolve(field: Any, root: Json) -> tuple[Json, str, bool]:
    """The schema behind a union or a $ref, its type, and whether it allows null."""
    schema: Json = field if isinstance(field, dict) else {}
    union = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    members = [member for member in union if isinstance(member, dict)] if isinstance(union, list) else []
    schema = schema | next((member for member in members if member.get("type") != "null"), {})
    target: Any = root if "$ref" in schema else None
    for step in str(schema.get("$ref")).split("/")[1:]:
        target = target.get(step) if isinstance(target, dict) else None
    schema = target | schema if isinstance(target, dict) else schema
    types = schema["type"] if isinstance(schema.get("type"), list) else [schema.get("type")]
    unstated = "object" if "properties" in schema else "string"
    type_ = next((str(each) for each in types if each not in (None, "null")), unstated)
    return schema, type_, "null" in types or any(member.get("type") == "null" for member in members)


def _kind(name: str, type_: str, about: str, tool_nouns: frozenset[str]) -> str:
    said = words(name)
    kinds = [KIND_OF_WORD[word] for word in reversed(said) if word in KIND_OF_WORD]
    if type_ in ("integer", "number"):
        return "id" if "id" in said else "number"
    if said in (["to"], ["recipient"], ["address"]) and ("email" in tool_nouns or "email" in about):
        return "email"
    if kinds[1:] and said[-1] in ("name", "number", "address", "code"):
        return kinds[1]  # A phone_number is a phone, and a city_name a place.
    if kinds:
        return kinds[0]
    return "id" if EXAMPLE_ID.search(about) or "id" in words(about) else "other"
