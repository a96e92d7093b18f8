"""The values that a text spells out: ids, numbers, addresses, names and loose phrases."""

import re
from dataclasses import dataclass
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import stem, stems

MONTH = f"(?:{lexicon.MONTHS})"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
QUOTED = (
    r"""(?<!\w)(?:"[^"\n]{1,2000}"|'[^\n]{1,300}?'(?!\w)|“[^”\n]{1,2000}”|`[^`\n]{1,200}`"""
    r"|SELECT [^\n]{1,500})"  # SQL is taken whole, like a quotation.
)
# Where two patterns match at one place, the earlier wins.
PATTERNS = {
    "quoted": QUOTED,
    "url": r"https?://[^\s\"'<>]*[\w/]",
    "email": r"\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
    "date": rf"\d{{4}}-\d\d-\d\d(?:T[\d:]+Z?)?|(?:{DAY} {MONTH}|{MONTH} {DAY}\b)(?:,? \d{{4}})?"
    rf"|(?i:{lexicon.DAYS})\b",
    "unit": rf"(?i:{lexicon.UNITS})\b",
    "time": r"\d{1,2}:\d\d(?: ?[ap]m\b)?|\d{1,2} ?[ap]m\b",
    "phone": r"\+\d[\d ()-]{6,18}\d|(?:\(?\d{3}\)?[ -])?\d{3}-\d{4}(?![\w-])",
    "path": r"[\w./~-]{1,200}\.[a-z]{2,4}\b|(?<!\S)[.~]?/\w[\w/-]*",
    "number": r"(?:(?<![\w)])-)?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?(?!-?[\dA-Z]|[a-z]+\d)",
    "id": r"(?=[\w-]{0,40}\d)\w+(?:-\w+)*",
    "word": r"(?:St|Mt|Dr|Mr|Mrs|Ms)\.|\w+(?:[-/]\w+)*(?:['’]\w+)?",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in PATTERNS.items()))
CONTRACTION = re.compile(r"['’](?:s|m|d|ll|re|ve|t)$")
JSON_PUNCTUATION = re.compile(r"""(?<=[{\[,:])( ?)["']|["'](?=[:,}\]])""")
# "Met" in "Met Bob Smith" and "Called" in "Called Jane Doe", but not "Ahmed" or "United".
OPENING_VERB = re.compile(rf"(?:(?i:{lexicon.OPENERS})|(?!United)\w{{3,20}}(?<![mr])ed) [A-Z]")
LINKS = stems(lexicon.BETWEEN_LABEL_AND_VALUE)


@dataclass(frozen=True)
class Mention:
    kind: str  # A key of PATTERNS, a "spelled" number, a capitalised "name" or a lower-case "phrase".
    value: str
    start: int
    end: int
    before: tuple[str, ...]  # The stems and signs just before it, nearest first.
    after: str

    @property
    def previous(self) -> str:
        return self.before[0] if self.before else ""

    @property
    def label(self) -> str:
        """What the text calls it: "order" in "my order number is 4471"."""
        return next((word for word in self.before if word not in LINKS), "")

    @property
    def prefix(self) -> str:
        """What an id calls itself: "note" in note-004."""
        return re.split(r"[-_\d]", self.value.lower())[0] if self.kind == "id" else ""


@lru_cache(maxsize=512)
def mentions(text: str, ignored: frozenset[str]) -> tuple[Mention, ...]:
    """`ignored` holds the stems that belong to the asking, and so cannot be a value."""
    spans: list[tuple[str, int, int]] = []
    is_shouted = text.isupper()
    for token in TOKEN.finditer(text):
        kind, start, end = str(token.lastgroup), token.start(), token.end()
        if kind == "word":
            word = CONTRACTION.sub("", token[0])
            end = start + len(word)
            opens_sentence = is_shouted or text[max(start - 3, 0) : start].rstrip(" ")[-1:] in ".?!\n"
            continues_name = bool(spans) and (spans[-1][0], spans[-1][2]) == ("name", start - 1)
            kind = _kind_of_word(word, ignored, opens_sentence, continues_name)
            if opens_sentence and OPENING_VERB.match(text, start):
                continue
        if kind in ("name", "phrase") and spans and spans[-1][0] == kind:
            gap = text[spans[-1][2] : start]
            if gap == " " or gap.strip() in lexicon.NAME_PARTICLES:
                start = spans.pop()[1]
        if kind:
            spans.append((kind, start, end))
    return tuple(_mention(text, *span) for span in spans)


def without_json_quotes(result: str) -> str:
    """JSON or a printed dict then reads like any other text of labels and values."""
    return JSON_PUNCTUATION.sub(r"\1", result) if result.lstrip()[:1] in ("{", "[") else result


def _kind_of_word(word: str, ignored: frozenset[str], opens_sentence: bool, continues_name: bool) -> str:
    lower = word.lower()
    if lower in lexicon.NUMBERS:
        return "spelled"
    if word in lexicon.NAME_PARTICLES or word == "I":
        return ""
    is_asking = stems(word) <= ignored or stem(lower) == "id"
    is_common = is_asking or lower in lexicon.FILLER or lower in lexicon.COMMANDS
    # "City" belongs to the name in "Mexico City", but "Weather" in "the Weather in Oslo" does not.
    if (
        word.removeprefix("d'")[0].isupper()
        and not (is_common and opens_sentence)
        and (continues_name or not is_asking)
    ):
        return "name"
    return "" if is_common else "phrase"


def _mention(text: str, kind: str, start: int, end: int) -> Mention:
    value = text[start + 1 : end - 1] if kind == "quoted" and text[start] != "S" else text[start:end]
    if kind == "spelled":
        value = str(lexicon.NUMBERS[value.lower()])
    before = re.findall(r"[^\W_]+|[$€£,.;?!]", text[max(start - 40, 0) : start].lower())[:-5:-1]
    after = re.match(r"[ -]?([^\W\d_]*)", text[end : end + 20].lower())
    return Mention(kind, value, start, end, tuple(map(stem, before)), stem(after[1]) if after else "")
