"""A diagnosis, and how it reads in a terminal, in a notebook and as JSON."""

import textwrap
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Literal

from loopkit.doctor.advice import VERDICTS
from loopkit.simulator import Json

WIDTH = 100


@dataclass(frozen=True)
class Finding:
    where: str
    rule: str
    problem: str
    error: str | None  # The API's words; None where it accepts the request.
    bug: str
    fix: str
    notebook: str
    request: int | None = None  # In a log, the first request that shows it, counted from 1.

    @property
    def place(self) -> str:
        return f"request {self.request}, {self.where}" if self.request else self.where


@dataclass(frozen=True, repr=False)
class Diagnosis:
    findings: tuple[Finding, ...]
    remarks: tuple[str, ...] = ()

    @property
    def verdict(self) -> Literal["rejected", "harmful", "fine"]:
        if any(finding.error for finding in self.findings):
            return "rejected"
        return "harmful" if self.findings else "fine"

    def to_json(self) -> Json:
        findings = [asdict(finding) for finding in self.findings]
        return {"verdict": self.verdict, "findings": findings, "remarks": list(self.remarks)}

    def __repr__(self) -> str:
        lines = [VERDICTS[self.verdict]]
        for number, group in enumerate(self._groups(), 1):
            lines += ["", labelled(f"{number}. ", group[0].problem)]
            for finding in group:
                lines.append(labelled("   Where:     ", finding.place))
                if finding.error:  # On one line, so that it can be searched for.
                    lines.append(f"   API error: {_printable(finding.error)}")
            lines.append(labelled("   Usual bug: ", group[0].bug))
            lines.append(labelled("   Fix:       ", group[0].fix))
            lines.append(labelled("   Notebook:  ", group[0].notebook))
        for remark in self.remarks:
            lines += ["", labelled("Remark: ", remark)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from jinja2 import Template

        template = Template(files(__package__).joinpath("report.html").read_text("utf-8"), autoescape=True)
        return str(template.render(headline=VERDICTS[self.verdict], groups=self._groups(), diagnosis=self))

    def _groups(self) -> list[list[Finding]]:
        """One bug often shows in many places; its advice is given once."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings:
            groups.setdefault(finding.problem, []).append(finding)
        return list(groups.values())


def labelled(label: str, text: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        _printable(text), WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )


def _printable(text: str) -> str:
    """Errors quote the request, which must not get to control the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
