"""A tool's input schema, read into parameters and the kind of value that each one holds."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import clip, content_words, stem, words
from loopkit.simulator.wire import Json

DEEPEST_SCHEMA = 3  # This also ends a cycle of $refs.
MOST_FIELDS = 24
KIND_OF_WORD = {word: kind for kind, names in lexicon.KINDS.items() for word in names.split()}
EXAMPLE_ID = re.compile(r"\b([A-Za-z]{1,12})[-_]\\?[\dNXd\[]")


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

    @cached_property
    def takes_a_mention(self) -> bool:
        is_plain = self.type in ("string", "integer", "number") and not self.options
        return is_plain and self.kind not in ("text", "query", "expression")

    def convert(self, text: str) -> Any:
        """The text as a value of this type; None if it is not one."""
        if self.type == "boolean":
            return {"true": True, "yes": True, "false": False, "no": False}.get(text.lower())
        if self.type not in ("integer", "number"):
            return text
        digits = re.match(r"(-?\d{1,30})(\.\d{1,30})?(?!\d)", text.replace(",", ""))
        return digits and (float(digits[0]) if digits[2] and self.type == "number" else int(digits[1]))


def read_fields(
    schema: Json, root: Json, tool_nouns: frozenset[str], depth: int = 0
) -> tuple[Parameter, ...]:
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
        fields=read_fields(schema, root, tool_nouns, depth + 1),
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
    if said == ["code"] and not tool_nouns.isdisjoint({"python", "execut", "cod"}):
        return "text"
    is_a_things_name = said[1:] == ["name"] and said[0] not in ("full", "first", "last")
    if kinds and not is_a_things_name:
        return kinds[0]
    return "id" if EXAMPLE_ID.search(about) or "id" in words(about) else "other"
