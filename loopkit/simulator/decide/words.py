"""Text as the simulated model sees it: sentences and word stems."""

import re
from difflib import get_close_matches
from functools import lru_cache

from loopkit.simulator.decide import lexicon

LONGEST_TEXT = 6_000
MOST_RESPELLED = 12
WORD = re.compile(r"[A-Z]?[a-zß-ÿ]+|[A-Z]+(?![a-z])|[^\W\d_]+")  # Splits snake_case and camelCase too.
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[A-Z][a-z]\.)(?<!e\.g\.)\s+|\n+")
ASKING = lexicon.WISHES | lexicon.QUESTION_WORDS
COPULA = frozenset({"is", "are", "was", "were", "am"})


def clip(text: str) -> str:
    """Only the two ends of a long text are read, which bounds the work that any rule can do."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]} ... {text[-half:]}"


def words(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Crude, but the same for close, closes, closed and closing."""
    word = re.sub(r"(?<=..)ie[sd]$", "y", word)
    if word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 2:
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            break
    word = word.replace("our", "or") if len(word) > 5 else word
    return word[:-1] if len(word) > 3 and word[-1] in ("e", word[-2]) else word


@lru_cache(maxsize=1024)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


@lru_cache(maxsize=4096)
def content_words(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if len(word) > 1 and word not in lexicon.FILLER)


_HINTS = {word: stems(f"{same} {hints}") for same, hints in lexicon.HINTS.items() for word in stems(same)}


@lru_cache(maxsize=1024)
def with_hints(known: frozenset[str]) -> frozenset[str]:
    return known.union(*(_HINTS.get(word, ()) for word in known))


def respelled(text: str, known: frozenset[str]) -> str:
    """The text with "wether" as "weather", and "humid" as "humidity", if those are among the known stems."""

    def nearest(match: re.Match[str]) -> str:
        word = stem(match[0].lower())
        if word in known or not content_words(match[0]):
            return match[0]
        alike = sorted(each for each in known if each[0] == word[0] and len(each) > 4)
        longer = [each for each in alike if len(word) > 4 and each.startswith(word)]
        return next(iter(longer or get_close_matches(word, alike, n=1, cutoff=0.85)), match[0])

    return re.sub(r"(?:^[A-Z]|\b[a-z])[a-z]{4,20}\b", nearest, text, count=MOST_RESPELLED)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in SENTENCE_END.split(text) if sentence.strip()]


def first_word(text: str) -> str:
    return match[0].lower() if (match := WORD.search(text)) else ""


def opens_a_request(text: str) -> bool:
    word = first_word(text)
    return word in lexicon.QUESTION_WORDS or word in lexicon.AUXILIARIES or word in lexicon.COMMANDS


@lru_cache(maxsize=1024)
def is_statement(sentence: str) -> bool:
    said = words(sentence)
    if not said or "?" in sentence:
        return False
    if "remember" in said[:2] and lexicon.QUESTION_WORDS.isdisjoint(said):
        return True
    if opens_a_request(sentence) or not ASKING.isdisjoint(said) or said[:2] in (["i", "d"], ["i", "would"]):
        return False
    return said[0] in ("i", "my", "we", "our", "your") or not COPULA.isdisjoint(said)
