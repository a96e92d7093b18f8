"""A tool definition, read once into its parameters and the words that a question is matched against."""

import ast
import json
import re
from functools import lru_cache
from typing import Any

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import STRING, Stems, content_words, sentences, stems, with_related, words
from loopkit.simulator.wire import Json

WEB_SCHEMA = {"properties": {"query": {"type": "string"}}, "required": ["query"]}
WEB_SEARCH = {"name": "web_search", "description": "Search the web, online on the internet, for recent news."}
WARNING = re.compile(r"(?i)\b(?:not|don't|never|avoid|cannot)\b")
NOT_FOR = re.compile(rf"{WARNING.pattern}(?: \w+){{0,4}}? (?:for|when|if) ([^,:.]*)")
PREAMBLE = re.compile(r"(?i)^(?:use )?(?:this|a|the)(?: tool| function)? (?:to|that) |^\w+(?<!p)ly ")
COVERS_ANYTHING = re.compile(r"(?i)\b(?:web|internet|wikipedia|knowledge|when (?:a question|you))\b")
JSON_WORDS = {"true": "True", "false": "False", "null": "None"}
SAMPLES = {"integer": "1", "number": "1", "boolean": "true", "object": "{}"}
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
        about = " ".join(str(self.schema.get(key, ""))[:999] for key in ("format", "description", "pattern"))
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
        self.lead_ins += re.findall(rf"\b(in|at|for) an? {re.escape(name)}\b", purpose)
        self.id_prefix = example[1].lower() if (example := EXAMPLE_ID.search(about)) else ""
        formats = (wanted for sign, wanted in FORMATS.items() if re.search(sign, f"{about} {name}"))
        self.pattern = "" if self.kind in ("code", "text", "query", "title") else next(formats, "")


class Tool:
    def __init__(self, name: str, description: str, schema: Json, *fields: Parameter) -> None:
        self.name, self.description, self.schema = name, description, schema
        self.parameters = parameters = [*fields] or read_fields(schema, schema, f"{name} {description[:80]}")
        self.required = [each for each in parameters if each.is_required]
        self.on_server = schema is WEB_SCHEMA
        self.summary = PREAMBLE.sub("", "".join(sentences(description)[:1]))
        noun, verb = "".join(words(name)[:1]), "".join(words(self.summary)[:1])
        verb = re.sub(r"(?<=ch|sh)es$|(?<!s)s$", "", verb)
        self.has_side_effects = not fields and not _only_reads(name, noun, verb, description)
        # What it is for. "City" says only what a weather tool takes.
        purpose = " ".join(EXAMPLES.sub("", s) for s in sentences(description) if not WARNING.search(s))
        inputs = stems(" ".join(each.name for each in parameters if each.kind != "id")) - stems(name)
        self.described = content_words(purpose) - inputs - stems("user ask given specified takes nothing one")
        self.named = content_words(name) | stems(name) & stems("search translate convert define track cost")
        agreeing = with_related(stems(description)).union(*(each.labels for each in parameters))
        if self.described and not self.named & agreeing:
            self.named, noun = frozenset(), ""  # The description is about something else, and it wins.
        id_labels = (each.labels for each in self.takes("id"))
        self.trigger_words = with_related(self.named.union(self.described, *id_labels))
        self.not_for = content_words(" ".join(NOT_FOR.findall(description))) - self.described - self.named
        self.verbs = {noun, verb} - {"", "get"}
        if noun in ("send", "post", "issue", "set", "create", "process"):  # "Email Ada" is for send_email.
            self.verbs |= {"email", "message", "text", "refund", "reminder"} & {*words(name)[1:2]}
        same = (each.split() for each in lexicon.ACTIONS.split(",") if self.verbs & {*each.split()})
        self.actions = self.verbs.union(*same) if self.has_side_effects else set()
        own = stems(" ".join([name, "id", *self.actions, self.summary if self.actions else ""]))
        self.vocabulary = self.trigger_words.union(own, *(p.labels | p.described for p in parameters))
        self.is_search = not self.has_side_effects and bool(self.takes("query"))
        self.is_general_search = self.is_search and bool(COVERS_ANYTHING.search(description))
        self.rivals_words = stems("")

    def takes(self, *kinds: str) -> list[Parameter]:
        return [each for each in self.parameters if each.kind in kinds]

    def relevance(self, said: Stems) -> float:
        """The description counts twice as much as the name. A name that is said in full settles a tie."""
        score = len(said & self.trigger_words) + 2 * len(said & self.described) + len(said & self.named)
        return 0 if said & self.not_for else score + len(said & self.named) / (len(self.named) + 1)

    def is_named_in(self, text: str) -> bool:
        """A one-word name such as `add` counts only where the text treats it as a name."""
        name = re.escape(self.name)
        as_a_name = rf"`{name}`|\b{name} (?:tool|function)\b|\b(?i:call|use|using) (?:the )?{name}\b"
        return self.name in text and bool(re.search(as_a_name if name.isalpha() else rf"\b{name}\b", text))

    def example_call(self) -> str:
        """The one wording that works for any tool, such as refund(order="...", amount=1)."""
        texts = {p: json.dumps(p.enum[0]) if p.enum else SAMPLES.get(p.type, '"..."') for p in self.required}
        given = [p.name + (f"=[{text}]" if p.is_list else f"={text}") for p, text in texts.items()]
        return f"{self.name}({', '.join(given)})"

    def read_call(self, text: str) -> Json:
        """The input of a call that is written out. A name need not be legal in Python: `from` is common."""
        piece = re.compile(rf"{STRING}|([\w.-]+)\s*=|\b(?:true|false|null)\b")
        names = list(filter(None, piece.findall(text)))
        source = piece.sub(lambda match: "" if match[1] else JSON_WORDS.get(match[0], match[0]), text)
        values = ast.literal_eval(f"[{source[len(self.name) + 1 : -1]}]")
        names[:0] = [each.name for each in self.parameters[: len(values) - len(names)]]
        return dict(zip(names, json.loads(json.dumps(values, allow_nan=False)), strict=True))


@lru_cache(maxsize=128)
def read_tools(definitions: str) -> tuple[Tool, ...]:
    """Of the tools that the API defines, only web search is simulated."""
    tools = []
    for given in json.loads(definitions):
        if str(given.get("type")).startswith("web_search"):
            given = WEB_SEARCH | {"input_schema": WEB_SCHEMA}
        if isinstance(schema := given.get("input_schema"), dict):
            tools.append(Tool(given["name"], (given.get("description") or "")[:4_000], schema))
    names = frozenset().union(*(tool.named for tool in tools))
    prefixes = {p.name: p.id_prefix for tool in tools for p in tool.parameters if p.id_prefix}
    for parameter in (p for tool in tools for p in tool.takes("id")):  # One example serves every tool.
        parameter.id_prefix = parameter.id_prefix or prefixes.get(parameter.name, "")
    for tool in tools:  # "Forecast" stops pointing at a weather tool once another tool is named for it.
        tool.rivals_words = names - tool.named
        tool.trigger_words -= tool.rivals_words - tool.described
    return tuple(tools)


def _only_reads(name: str, first_word: str, verb: str, description: str) -> bool:
    """Plainly: the name and the description must not disagree."""
    more_verbs = re.findall(r"(?:\band|\bthen|\bor|[.,]) (?:also |it )?([a-z]+?)s?\b", description.lower())
    changes = lexicon.WRITE_VERBS & {verb, *more_verbs, first_word if "_" in name else ""} - {"book", "log"}
    if changes or re.match(r"(?i)check.?(?:in|out)(?![a-z])|return|report|open", name):
        return "read-only" in description.lower()
    is_a_topic = stems(name) <= stems("weather forecast calculator time news web search stock price status")
    is_a_lookup = re.search(r"_(?:lookup|retrieval|search|info)(?:_tool)?$", name)
    return bool(lexicon.READ_VERBS & {verb, first_word} or is_a_lookup or is_a_topic)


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
