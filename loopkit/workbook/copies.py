"""Copies the shipped notebooks into the learner's workbook, and keeps the copies up to date.

A copy's metadata has the digest of each cell as it was shipped, so one atomic write is a whole upgrade.
"""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from loopkit.workbook.folders import OWN_FOLDER, notebooks_in, shipped_folder
from loopkit.workbook.merge import digest, merge

BACKUPS = "before-upgrade"
FIRST_RELEASE = Path(__file__).with_name("first-release.json")  # Its copies have no digests of their own.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # from reading a bad file


@dataclass
class Changes:
    folder: Path
    copied: list[str] = field(default_factory=list)
    upgrades: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Your workbook is {self.folder}", *self.upgrades]
        if self.upgrades:
            lines.append(f"Their outputs are cleared. The previous files are in {self.folder / BACKUPS}")
        if count := len(self.copied):
            lines.append(f"Copied: {', '.join(self.copied) if count < 4 else f'{count} notebooks'}")
        return "\n".join(lines + self.problems)


def refresh(folder: Path) -> Changes:
    """Copy what is missing, and upgrade what is outdated."""
    (folder / OWN_FOLDER).mkdir(parents=True, exist_ok=True)
    shipped, changes = shipped_folder(), Changes(folder.resolve())
    for original in [] if folder.samefile(shipped) else notebooks_in(shipped):
        name = original.relative_to(shipped).as_posix()
        try:
            is_new = not (folder / name).exists()
            if outcome := _update(folder, name, original):
                changes.upgrades.append(f"Upgraded {name}: {outcome}")
            elif is_new:
                changes.copied.append(name)
        except MALFORMED as error:
            advice = "Repair it, or rename it and run this command again for a fresh copy."
            problem = f"{name} is not a valid notebook ({error!r:.120})"
            changes.problems.append(f"Not upgraded: {problem}. {advice}")
        except OSError as error:
            changes.problems.append(f"Not copied or upgraded: {name} ({error})")
    return changes


def _update(folder: Path, name: str, original: Path) -> str:
    copy, shipped = folder / name, json.loads(original.read_bytes())
    previous = (copy if copy.exists() else original).read_bytes()
    notebook, outcome = json.loads(previous), ""
    now = {cell["id"]: digest(cell) for cell in shipped["cells"]}
    recorded = notebook.setdefault("metadata", {}).get("loopkit", {}).get("cells")
    if recorded == now:
        return ""
    before, theirs = recorded or json.loads(FIRST_RELEASE.read_bytes()).get(name, {}), notebook["cells"]
    if before != now and list(map(digest, theirs)) != list(now.values()):
        notebook["cells"] = merge(theirs, shipped["cells"], before)
        notebook["metadata"].pop("widgets", None)
        notebook["nbformat_minor"] = max(notebook.get("nbformat_minor", 0), shipped["nbformat_minor"])
        version = f"{date.today()}.{hashlib.sha256(previous).hexdigest()[:8]}"
        _write((folder / BACKUPS / name).with_suffix(f".{version}.ipynb"), previous)
        kept = sum(digest(cell) not in (*before.values(), *now.values()) for cell in theirs)
        outcome = f"{len(now.items() - before.items())} cells new or changed, {kept} of yours kept"
    notebook["metadata"].setdefault("loopkit", {})["cells"] = now
    _write(copy, json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="backslashreplace"))
    return outcome


def _write(path: Path, content: bytes) -> None:
    """Atomic. A replaced file keeps its modification time, which shows where the learner stopped."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        shutil.copystat(path, draft)
    draft.replace(path)
