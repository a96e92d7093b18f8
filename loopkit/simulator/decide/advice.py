"""What a description, a system prompt or a question says about when to use a tool."""

import re
from dataclasses import dataclass

from loopkit.simulator.decide import lexicon
from loopkit.simulator.decide.words import content_words, sentences, stems

DENIAL = r"(?i:\b(?:not|never|avoid|cannot|without)|n['’]t)\b"
WARNING = re.compile(r"(?i)\b(?:do not|don't|does not|never|avoid|cannot|not(?= for| to be))\b")
NOT_FOR = re.compile(rf"{WARNING.pattern}(?: \w+){{0,4}}? (?:for|when|if) ([^,:]*)")
CONDITION = re.compile(r"(?i)\b(?:if|when|whenever|unless|only|for(?! every| all| any))\b")
INSISTS = re.compile(r"(?i)\b(?:always|must|every)\b|^call\b")
HEDGE = re.compile(rf"{DENIAL}|(?i:\b(?:after|once|then|if|when)\b)")
DO_NOT_CALL = rf"{DENIAL} (?:(?:call|use|calling|using) )?(?:the )?"


@dataclass(frozen=True)
class Advice:
    text: str  # The clauses in favour of the tool.
    topics: frozenset[str]
    not_for: frozenset[str]
    is_mentioned: bool  # By the system prompt, as are the next two.
    is_demanded: bool
    comes_first: bool


def read_advice(name: str, description: str, system: str) -> Advice:
    """What the system prompt says of a tool counts as part of its description."""
    orders = [clause for clause in _clauses(system) if names(clause, name)] if name in system else []
    clauses = _clauses(description) + [clause for clause in orders if CONDITION.search(clause)]
    text = " ".join(clause for clause in clauses if not WARNING.search(clause))
    warnings = " ".join(topic for clause in clauses + orders for topic in NOT_FOR.findall(clause))
    firm = [clause for clause in orders if not (CONDITION.search(clause) or WARNING.search(clause))]
    return Advice(
        text,
        topics=content_words(text) - stems(lexicon.ADVICE_WORDS),
        not_for=content_words(warnings) - stems(f"{text} {name} {lexicon.ADVICE_WORDS}"),
        is_mentioned=bool(orders),
        is_demanded=any(map(INSISTS.search, firm)),
        comes_first=any(re.search(rf"(?i)\bfirst\b|{re.escape(name)}.* before ", each) for each in firm),
    )


def names(text: str, name: str) -> bool:
    """A one-word name such as `add` counts only where the text treats it as a name."""
    if name not in text:
        return False
    if name.isalpha() and name.islower():
        as_a_name = rf"[`']{name}[`']|\b{name}(?: tool|\()|\b(?i:call|use|invoke) (?:the )?{name}\b"
        return bool(re.search(as_a_name, text))
    return bool(re.search(rf"\b{re.escape(name)}\b", text))


def forbids(text: str, name: str | None = None) -> bool:
    """This tool, or all of them, outright: "Never use it twice" and "Never answer without it" do not."""
    if (name or "tool") not in text:
        return False
    what = rf"[`']?{re.escape(name)}[`']?(?: tool)?" if name else r"(?:any |a )?tools?"
    bans = (re.search(rf"{DO_NOT_CALL}{what}(?![`']? ?\w)", sentence) for sentence in sentences(text))
    return any(ban and not HEDGE.search(ban.string, 0, ban.start()) for ban in bans)


def _clauses(text: str) -> list[str]:
    return [clause.strip() for sentence in sentences(text) for clause in sentence.split(";")]
