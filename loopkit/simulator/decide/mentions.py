"""The values that a text spells out: ids, numbers, addresses, names and loose phrases."""

import re
from dataclasses import dataclass
from functools import lru_cache

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import stem, words

MONTH = "(?:" + "|".join(month.title() for month in lexicon.MONTHS) + ")"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
QUOTED = r"""(?<!\w)(?:"[^"\n]{1,2000}"|'[^\n]{1,2000}?'(?!\w)|“[^”\n]{1,2000}”|`[^`\n]{1,200}`)"""
# Where two patterns match at one place, the earlier wins.
PATTERNS = {
    "quoted": QUOTED,
    "url": r"https?://[^\s\"'<>]*[\w/]",
    "email": r"\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+",
    "date": rf"\d{{4}}-\d\d-\d\d(?:T[\d:]+Z?)?|(?:{DAY} {MONTH}|{MONTH} {DAY}\b)(?:,? \d{{4}})?",
    "time": r"\d{1,2}:\d\d(?: ?[ap]m\b)?|\d{1,2} ?[ap]m\b",
    "phone": r"\+\d[\d ()-]{6,18}\d|\(?\d{3}\)?[ -]\d{3}-\d{4}\b|\d{3}-\d{4}(?![\w-])",
    "path": r"[\w./~-]{1,200}\.[a-z]{2,4}\b|(?<!\S)[.~]?/\w[\w/-]*",
    "number": r"(?:(?<![\w)])-)?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?(?![\w-])",
    "id": r"(?=[\w-]{0,40}\d)\w+(?:-\w+)*",
    "word": r"\w+(?:[-/]\w+)*(?:['’]\w+)?",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in PATTERNS.items()))
JSON_PUNCTUATION = re.compile(r"""(?<=[{\[,:])( ?)["']|["'](?=[:,}\]])""")


@dataclass(frozen=True)
class Mention:
    kind: str  # A key of PATTERNS, with runs of words joined into a "name" or a "phrase".
    value: str
    start: int
    end: int
    before: tuple[str, ...]  # The stems of the words just before it, nearest first.
    after: str


@lru_cache(maxsize=512)
def mentions(text: str, ignored: frozenset[str] = frozenset()) -> tuple[Mention, ...]:
    """`ignored` holds the stems that belong to the asking, and so cannot be a value."""
    spans: list[tuple[str, int, int]] = []
    for token in TOKEN.finditer(text):
        kind, start, end = str(token.lastgroup), token.start(), token.end()
        if kind == "word":
            word = re.sub(r"['’](s|m|d|ll|re|ve|t)$", "", token[0])
            kind, end = _kind_of_word(word, text[max(start - 3, 0) : start], ignored), start + len(word)
        if (
            spans
            and text[spans[-1][2] : start] == " "
            and kind in ("name", "phrase")
            and spans[-1][0] == kind
        ):
            start = spans.pop()[1]
        elif kind == "name" and len(spans) > 1 and spans[-2][0] == "name":
            if text[spans[-2][2] : start].strip() in lexicon.NAME_PARTICLES:
                start = spans[-2][1]
                del spans[-2:]
        if kind:
            spans.append((kind, start, end))
    return tuple(_mention(text, *span) for span in spans)


def without_json_quotes(result: str) -> str:
    """JSON or a printed dict then reads like any other text of labels and values."""
    return JSON_PUNCTUATION.sub(r"\1", result) if result.lstrip()[:1] in ("{", "[") else result


def _kind_of_word(word: str, preceding: str, ignored: frozenset[str]) -> str:
    lower = word.lower()
    if lower in lexicon.NUMBERS and lower != "one":
        return "spelled"
    opens_sentence = not preceding.strip() or preceding.rstrip(" ")[-1] in ".?!\n"
    if lower in lexicon.WEEKDAYS or lower in ("today", "tomorrow", "yesterday"):
        return "date"
    is_common = lower in lexicon.FILLER or lower in lexicon.COMMANDS or set(map(stem, words(word))) <= ignored
    if (
        word[0].isupper()
        and word != "I"
        and not (is_common and (opens_sentence or word.isupper() and stem(lower) in ignored))
    ):
        return "name"
    return "" if is_common else "phrase"


def _mention(text: str, kind: str, start: int, end: int) -> Mention:
    value = text[start + 1 : end - 1] if kind == "quoted" else text[start:end]
    if kind == "spelled":
        value = str(lexicon.NUMBERS[value.lower()])
    before = re.findall(r"[^\W_]+|[$€£,.;?!]", text[max(start - 40, 0) : start].lower())[:-5:-1]
    after = re.match(r"[ -]?([^\W\d_]*)", text[end : end + 20].lower())
    return Mention(kind, value, start, end, tuple(map(stem, before)), stem(after[1]) if after else "")
