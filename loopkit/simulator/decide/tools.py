"""A tool definition, read once into the words that a question is matched against."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.schema import EXAMPLES, Parameter, read_fields
from loopkit.simulator.decide.server_tools import WEB_SEARCH
from loopkit.simulator.decide.words import Stems, content_words, sentences, stems, with_related, words
from loopkit.simulator.wire import Json

WARNING = re.compile(r"(?i)\b(?:not|don't|never|avoid|cannot)\b")
NOT_FOR = re.compile(rf"{WARNING.pattern}(?: \w+){{0,4}}? (?:for|when|if) ([^,:.]*)")
PREAMBLE = re.compile(r"(?i)^(?:use )?(?:this|a|the)(?: tool| function)? (?:to|that) |^\w+(?<!p)ly ")
COVERS_ANYTHING = re.compile(r"(?i)\b(?:web|internet|wikipedia|knowledge|when (?:a question|you))\b")


class Tool:
    def __init__(self, name: str, description: str, schema: Json, fields: Sequence[Parameter] = ()) -> None:
        self.name, self.description, self.schema = name, description, schema
        self.parameters = parameters = fields or read_fields(schema, schema, f"{name} {description[:80]}")
        self.required = [each for each in parameters if each.is_required]
        self.on_server = schema is WEB_SEARCH["input_schema"]
        self.summary = PREAMBLE.sub("", "".join(sentences(description)[:1]))
        noun, verb = "".join(words(name)[:1]), "".join(words(self.summary)[:1])
        verb = re.sub(r"(?<=ch|sh)es$|(?<!s)s$", "", verb)
        self.has_side_effects = not _only_reads(name, noun, verb, description)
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
        verbs = {noun, verb} | {"email", "message", "refund", "reminder"} & {*words(name)[1:2]}
        verbs -= {"email", "message", "refund", "reminder"} if noun in ("delete", "cancel") else {"", "get"}
        groups = [(same, more) for same, more in lexicon.ACTIONS.items() if verbs & {*same.split()}]
        self.verbs = verbs.union(*(same.split() for same, _ in groups))
        borrowed = (more.split() for _, more in groups)
        self.actions = self.verbs.union(*borrowed) if self.has_side_effects else set()
        own = lexicon.READ_VERBS & {*words(self.summary)}  # "Pull" in "Merge a pull request".
        taken = (each.labels | each.described for each in parameters)
        self.vocabulary = self.trigger_words.union(stems(" ".join([name, *self.actions, *own])), *taken)
        self.is_search = not self.has_side_effects and bool(self.takes("query"))
        self.is_general_search = self.is_search and bool(COVERS_ANYTHING.search(description))
        self.rivals_words: Stems = frozenset()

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


Tools = tuple[Tool, ...]


@lru_cache(maxsize=128)
def read_tools(definitions: str) -> Tools:
    """Of the tools that the API defines, only web search is simulated."""
    tools = []
    for given in json.loads(definitions):
        given = WEB_SEARCH if str(given.get("type")).startswith("web_search") else given
        if isinstance(schema := given.get("input_schema"), dict):
            tools.append(Tool(given["name"], (given.get("description") or "")[:4_000], schema))
    names = frozenset().union(*(tool.named for tool in tools))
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
