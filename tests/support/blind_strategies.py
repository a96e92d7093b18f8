"""Ways to answer a multiple-choice question without knowing the subject, and how well each one does."""

import re
from dataclasses import dataclass
from math import sqrt

ERROR = r"\b[45]\d\d\b(?! tokens)|[Rr]aises|Error|\berror|exception|[Rr]eject"


def matching(pattern):
    return lambda labels: [label for label in labels if re.search(pattern, label)]


def avoiding(pattern):
    return lambda labels: [label for label in labels if not re.search(pattern, label)]


def by_length(extreme):
    return lambda labels: [label for label in labels if len(label) == extreme(map(len, labels))]


def by_number(extreme):
    def pick(labels):
        found = [re.search(r"\d[\d,]*", label) for label in labels]
        if not all(found) or matching(ERROR)(labels):  # An HTTP status is not a quantity.
            return []
        numbers = [int(number[0].replace(",", "")) for number in found]
        return [label for label, number in zip(labels, numbers, strict=True) if number == extreme(numbers)]

    return pick


def most_like_the_others(labels):
    words = [set(re.findall(r"\w+", label.lower())) for label in labels]
    shared = [sum(len(own & other) for other in words if other is not own) for own in words]
    return [label for label, count in zip(labels, shared, strict=True) if count == max(shared)]


# Each gives the options among which it then picks at random.
STRATEGIES = {
    "a 400": matching(r"\b400\b"),
    "an error": matching(ERROR),
    "no error": avoiding(ERROR),
    "the longest": by_length(max),
    "the shortest": by_length(min),
    "any but the longest": lambda labels: [label for label in labels if label not in by_length(max)(labels)],
    "the largest number": by_number(max),
    "the smallest number": by_number(min),
    "the one most like the others": most_like_the_others,
    "the first": lambda labels: labels[:1],
    "the second": lambda labels: labels[1:2],
    "the third": lambda labels: labels[2:3],
    "the last": lambda labels: labels[-1:],
}


@dataclass(frozen=True)
class Score:
    questions: int
    wins: float
    chance: float
    deviation: float

    @property
    def beats_chance(self):
        return self.wins > self.chance + 1.5 * self.deviation


def score(strategy, asked):
    """Over the questions, as (labels, right label), in which the strategy rules out some options."""
    picked = [(strategy(labels), labels, right) for labels, right in asked]
    used = [(picks, labels, right) for picks, labels, right in picked if 0 < len(picks) < len(labels)]
    chances = [1 / len(labels) for _, labels, _ in used]
    return Score(
        questions=len(used),
        wins=sum(1 / len(picks) for picks, _, right in used if right in picks),
        chance=sum(chances),
        deviation=sqrt(sum(chance * (1 - chance) for chance in chances)),
    )
