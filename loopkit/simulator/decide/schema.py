"""A JSON Schema, read into parameters and the kind of value that each one holds."""

import re
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import Stems, clip, content_words, stems, with_related, words
from loopkit.simulator.wire import Json

KIND_OF_WORD = {word: kind for kind, names in lexicon.KINDS.items() for word in names.split()}
EXAMPLE_ID = re.compile(r"\b(?!ISO|UTF)([A-Za-z]{1,12})[-_]\\?[\d\[]")
EXAMPLES = re.compile(r"(?i)(?:such as|e\.g\.|for example|like) .*")
# When a description holds the pattern on the left, a value has to match the one on the right.
FORMATS = {
    r"YYYY-MM-DD|ISO.8601|\d{4}-\d\d-\d\d|^date": r"^\d{4}-\d\d-\d\d",
    r"HH:MM|24.hour": r"^\d\d:\d\d$",
    r"(?i)^\W*(?:the )?(?:directory|folder)": r"^(?!.*\w\.\w+$)",
    r"IANA|[A-Z][a-z]+/[A-Z]": r"/|^UTC$",
    r"(?i:\bcode|ticker|symbol)|ISO|IATA|(?:as|g\.,?) [A-Z]{3,4}\b(?!-)": r"^(?:[A-Z.]+|[a-z]{2})$|\d",
}


class Parameter:
    def __init__(self, name: str, field: Any, root: Json, is_required: bool, purpose: str = "") -> None:
        self.name, self.is_required = name, is_required
        self.schema, self.type, self.is_nullable = _resolve(field, root)
        about = clip(" ".join(str(self.schema.get(key, "")) for key in ("format", "description", "pattern")))
        self.is_list = self.type == "array"
        if self.is_list:
            self.schema, self.type, _ = _resolve(self.schema.get("items"), root)
        enum = [self.schema["const"]] if "const" in self.schema else self.schema.get("enum")
        self.enum = enum if isinstance(enum, list) else []
        # The words that stand for a value by themselves.
        self.options: dict[Stems, Any] = {stems(str(each)): each for each in self.enum}
        if self.type == "boolean":
            switch = {stems("on"): True, stems("off"): False} if "off" in words(about + purpose) else {}
            self.options = switch or {content_words(name) - stems("wants include"): True}
        self.kind = self.type if self.type != "string" else _kind(words(name), about, purpose)
        self.kind = "option" if self.options else self.kind.replace("integer", "number")
        self.labels = with_related(content_words(name) or content_words(purpose * (self.kind == "id")))
        self.described = content_words(EXAMPLES.sub("", about))
        said = {*words(name), self.kind}
        self.lead_ins = next((v.split() for k, v in lexicon.LEAD_INS.items() if said & {*k.split()}), [])
        self.id_prefix = example[1].lower() if (example := EXAMPLE_ID.search(about)) else ""
        formats = (wanted for sign, wanted in FORMATS.items() if re.search(sign, f"{about} {name}"))
        self.pattern = "" if self.kind in ("code", "text", "query", "title") else next(formats, "")


def read_fields(schema: Json, root: Json, purpose: str = "") -> list[Parameter]:
    properties, required = schema.get("properties"), schema.get("required")
    required = required if isinstance(required, list) else []
    fields = properties.items() if isinstance(properties, dict) else ()
    return [Parameter(name, field, root, name in required, purpose) for name, field in fields]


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


def _kind(name: list[str], about: str, purpose: str) -> str:
    kinds = [KIND_OF_WORD[word] for word in reversed(name) if word in KIND_OF_WORD] or ["other"]
    if name[1:] and name[-1] in ("name", "number", "address") and name[0] not in ("full", "first", "last"):
        kinds = kinds[1:] or ["id" if name[-1] == "number" else "other"]  # A city_name is a place.
    if kinds[0] in ("other", "query") and re.search(r"SQL|SELECT|(?i:python|shell)", about + purpose):
        return "code"
    if name in (["to"], ["recipient"], ["address"], ["cc"]) and "email" in f"{about} {purpose}".lower():
        return "email"
    is_an_id = EXAMPLE_ID.search(about) or "id" in words(about)
    return "id" if kinds[0] in ("other", "person") and is_an_id else kinds[0]
