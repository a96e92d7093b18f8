"""Text as tokens: words, reduced to stems, and values that have a shape, such as a date or an id."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from loopkit.simulator.decide import lexicon

Stems = frozenset[str]
MOST_TOKENS = 600
DAY, SPELLED = r"\d\d?(?:st|nd|rd|th)?", f"(?:{'|'.join(lexicon.NUMBERS)})"
SPELLED_NUMBER = rf"\b{SPELLED}(?: hundred(?:(?: and)? {SPELLED})?)?(?:(?<=ty)[ -]{SPELLED})?\b"
NUMBER = r"[-\u2212]?(?:(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30})(?:e[-+]?\d\d?)?"
STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
REGION = rf"(?:{'|'.join(lexicon.REGIONS.split())}|(?!OK)(?-i:[A-Z]\.?[A-Z]\b\.?))(?!\w)"
NAME_GOES_ON = rf", {REGION}| (?:{lexicon.NAME_PARTICLES}) (?-i:[A-Z])\w+| and (?:{lexicon.ENDS_A_COUNTRY})"
SHAPES = {
    "quoted": r""""[^"]*"|“[^”]{0,2000}”|(?<!\w)['\u2018].{1,500}?['’](?!\w)""",
    "url": r"https?://\S*[^\s.,;:!?)]",
    "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "date": r"(?:\d{4}-\d\d-\d\d(?:T[\d:]+Z?)?|(?:next |this )?\w{3,6}(?<!holi|irth)day|today|tomorrow"
    rf"|(?:(?:{lexicon.MONTHS}) {DAY}|{DAY} (?:of )?(?:{lexicon.MONTHS}))(?:,? \d{{4}})?)\b",
    "time": r"(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|noon|midnight)\b",
    "phone": r"(?:\+\d|\(\d{3}\))[\d ()-]{6,18}\d",
    "number": rf"{NUMBER}(?=-[a-z]{{3}}|(?![\w/]|[-.:]\w))|{SPELLED_NUMBER}",
    "path": r"[\w~.-]{0,99}/[\w/.~-]*[\w/]|[\w.-]{0,99}\.[a-z]\w+",
    "id": r"#[a-z][\w-]*|(?=[\w-]{0,40}\d)\w+(?:[-.]\w+)*",
    "word": rf"(?<=\w )(?!{REGION})(?-i:[A-Z])\w+(?:{NAME_GOES_ON})+|(?:[a-z]\.){{2,}}|(?:St|Dr|Mrs?|Ms)\."
    r"|\w+(?:-\w+|['’](?![stdm]\b|re\b|ve\b|ll\b)\w+)*|[$€£%]",
    "mark": r"[^\s'’`]|\n",
}


class Token(NamedTuple):
    kind: str  # A key of SHAPES, or "call".
    text: str
    start: int
    end: int
    word: str  # In lower case. Empty for a value that has a shape.
    stems: Stems


@lru_cache(maxsize=256)
def tokenize(text: str, tool_names: tuple[str, ...] = ()) -> tuple[Token, ...]:
    """Given the names of the tools, a call that is written out is one token."""
    tokens = []
    for match in islice(_token_pattern(tool_names).finditer(text), MOST_TOKENS):
        kind = "word" if match[0] in tool_names else str(match.lastgroup)
        word = lexicon.SIGNS.get(match[0], match[0]) if kind in ("word", "mark") else ""
        tokens.append(Token(kind, match[0], *match.span(), word.lower(), stems(word)))
    return tuple(tokens)


@lru_cache(maxsize=128)
def _token_pattern(tool_names: tuple[str, ...]) -> re.Pattern[str]:
    call = rf"(?:{'|'.join(map(re.escape, tool_names)) or '(?!)'})\((?:{STRING}|[^()\"']|\([^()]*\))*\)"
    shapes = "|".join(f"(?P<{kind}>{shape})" for kind, shape in {"call": call, **SHAPES}.items())
    return re.compile(f"(?! )(?:{shapes})", re.IGNORECASE)  # For speed, no shape is tried at a space.


def words(text: str) -> list[str]:
    """The words of a sentence, or of a name in snake_case or camelCase."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


@lru_cache(maxsize=4096)
def stems(text: str) -> Stems:
    plain = (re.sub(r"(?<=...)(?:ies|(?<!s|w)s)$", "", word.replace("our", "or")) for word in words(text))
    roots = (re.sub(r"(?<=...)(?:ing|i?ed|y|e)$|(?<=....)(?:er|ity)$", "", word) for word in plain)
    return frozenset(re.sub(r"(.)\1$", r"\1", root)[:6] for root in roots)


def content_words(text: str) -> Stems:
    return stems(" ".join(word for word in words(text) if word not in lexicon.FILLER))


def with_related(own: Stems) -> Stems:
    groups = (f"{same} {more}" for same, more in lexicon.RELATED.items() if own & stems(same))
    return own.union(*map(stems, groups))


def sentences(text: str) -> list[str]:
    return [each.strip() for each in re.split(r"(?<=[.!?;])\s+|\n", clip(text)) if each.strip()]


def clip(text: str, length: int = 4_000) -> str:
    return text if len(text) <= length else text[:length] + "..."


def to_number(text: str) -> int | float:
    if re.search(r"\d", digits := text.replace(",", "").replace("\u2212", "-")):
        return int(digits) if digits.lstrip("-").isdigit() else float(digits)
    hundreds, _, rest = text.lower().rpartition("hundred")
    return sum(lexicon.NUMBERS.get(w, 0) for w in words(rest)) + 100 * lexicon.NUMBERS.get(hundreds[:-1], 0)
