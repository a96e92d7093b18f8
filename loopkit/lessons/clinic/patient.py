"""One broken loop: the healthy one with a bug added, and an exercise to remove it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from loopkit.kit import Check, Exercise, Scenario, TimeLimit, Trial, load
from loopkit.lessons.clinic import cures
from loopkit.lessons.clinic.visit import Chat, Visit, play

HEALTHY = Path(__file__).with_name("healthy.py")
# A patient is easier to read without what the type checker needs.
ANNOTATIONS = re.compile(r"from typing import Any\n\n|: (?:Any|str)(?=[,)])| -> .+(?=:\n)")


@dataclass(frozen=True, kw_only=True)
class Patient:
    number: int
    complaint: str
    story: str
    bug: Mapping[str, str]  # replacements in the healthy loop, written without its indentation
    visits: Sequence[Visit]  # the first is shown, and all are checked
    effect: Sequence[Scenario] = ()  # what the bug may do to a live model: shown, but never checked
    staged: str = ""
    places: Sequence[str]  # where to point; the first is the best answer
    cause: str
    distractors: Sequence[int]  # the patients whose causes are the wrong options
    giveaway: str
    notebooks: Sequence[str]
    goal: str  # its first sentence is the title of the check
    cure: Callable[[Chat], None] | None = None
    last_check: Callable[[Trial], None] | None = None  # for a goal that no visit can show
    hint: str
    fix: str

    @property
    def source(self) -> str:
        source = ANNOTATIONS.sub("", HEALTHY.read_text(encoding="utf-8"))
        for old, new in self.bug.items():
            source = _replace_lines(source, old, new)
        return source

    def present(self, source: str = "") -> Chat:
        """Run the broken loop, or other code in its place, through the chat that drew the complaint."""
        visit = replace(self.visits[0], scenarios=self.effect) if self.effect else self.visits[0]
        code = load(source or self.source)
        return play(visit, Trial(code, Random(), TimeLimit(code["__name__"])))

    @property
    def exercise(self) -> Exercise:
        return Exercise(
            name=f"clinic-{self.number}",
            needs=["ask"],
            checks=[
                Check(self.goal.partition(". ")[0], self._is_cured, self.notebooks[0]),
                Check("`ask` still uses tools, and remembers earlier questions", cures.does_its_ordinary_job),
                Check(
                    "`ask` still raises after a refusal, and when the model never stops calling tools",
                    cures.knows_when_to_give_up,
                ),
            ],
            hints=[self.hint, self.fix],
            solution=HEALTHY,
        )

    def _is_cured(self, trial: Trial) -> None:
        for visit in self.visits:
            chat = cures.examine(visit, trial)
            if self.cure:
                self.cure(chat)
        if self.last_check:
            self.last_check(trial)


def _replace_lines(source: str, old: str, new: str) -> str:
    pattern = r"^( *)(.*?)" + r"\n\1".join(map(re.escape, old.split("\n")))
    (found,) = re.finditer(pattern, source, re.MULTILINE)
    return source[: found.end(2)] + new.replace("\n", "\n" + found[1]) + source[found.end() :]
