"""Merges a learner's cells into a new version of their notebook. A cell is known by its id."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from loopkit.workbook.definitions import still_needed

Cell = dict[str, Any]

NEW_STARTER = "Your own code is kept. It may need changes, as the exercise now starts from this code:"
EDITED = "You had edited a cell that is now replaced or removed. Your version is next, as text only."
STILL_USED = "# The lesson no longer has this code. The upgrade kept it because your cells use it.\n"


def digest(cell: Cell) -> str:
    """Line endings and trailing spaces, which editors change by themselves, are not edits."""
    lines = [cell["cell_type"], *map(str.rstrip, "".join(cell["source"]).rstrip().splitlines())]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


def merge(theirs: Sequence[Cell], shipped: Sequence[Cell], before: Mapping[str, str]) -> list[Cell]:
    """`before` has the digest of each cell as the learner got it. No edited or added cell is lost."""
    new, now = {cell["id"]: cell for cell in shipped}, {cell["id"]: digest(cell) for cell in shipped}
    names = _identify(theirs, [*before.items(), *now.items()])
    unchanged = {name for name, _ in before.items() & now.items()}

    def is_edited(name: str, cell: Cell) -> bool:
        return digest(cell) not in (before.get(name), now.get(name))

    def stays(name: str, cell: Cell) -> bool:
        return is_edited(name, cell) and (not name or name in unchanged or _is_learners(new.get(name, cell)))

    old = [(_code(cell), stays(name, cell)) for name, cell in zip(names, theirs, strict=True)]
    needed = still_needed(old, [_code(cell) for cell in shipped if not _is_learners(cell)])
    # By id: that cell, and then the cells that the learner had after it.
    groups = {name: [cell] for name, cell in new.items()}
    for name in before.keys() - names:
        if name in new and _is_learners(new[name]):  # A starter would override the code that replaced it.
            groups[name] = [_starter_note(new[name])]
    group = top = list[Cell]()
    for name, cell, code in zip(names, theirs, needed, strict=True):
        group = groups.get(name, group)
        if stays(name, cell) and name in new:
            group[:] = [*([] if name in unchanged else [_starter_note(new[name])]), _kept(cell, name)]
        elif stays(name, cell):
            group.append(_kept(cell))
        elif is_edited(name, cell):
            as_text = {"cell_type": "raw", "source": cell["source"]} if _code(cell) else cell
            group += [_note(EDITED), _kept(as_text)]
        if code and digest(cell) != now.get(name):
            group.append(_kept({"cell_type": "code", "source": STILL_USED + code}))
    return [cell for group in (top, *groups.values()) for cell in group]


def _identify(cells: Sequence[Cell], known: Sequence[tuple[str, str]]) -> list[str]:
    """Each cell's shipped id, or "" if it was added. Some tools drop ids or repeat them."""
    ids = {cell.get("id") for cell in cells}
    by_digest = {value: name for name, value in known if name not in ids}
    free, names = {name for name, _ in known}, []
    for cell in cells:
        name = cell["id"] if cell.get("id") in free else by_digest.get(digest(cell), "")
        names.append(name if name in free else "")
        free.discard(name)
    return names


def _is_learners(cell: Cell) -> bool:
    return cell.get("id") in ("make", "modify") or "learner" in cell.get("metadata", {}).get("tags", [])


def _code(cell: Cell) -> str:
    return "".join(cell["source"]) if cell["cell_type"] == "code" else ""


def _kept(cell: Cell, name: str = "") -> Cell:
    """The tag lets Run All go on past a cell that no longer fits the notebook."""
    kept = {"metadata": {}, **cell, "id": name or uuid4().hex[:8]}
    if cell["cell_type"] == "code":
        tags = sorted({*kept["metadata"].get("tags", []), "raises-exception"})
        kept |= {"metadata": kept["metadata"] | {"tags": tags}, "outputs": [], "execution_count": None}
    return kept


def _starter_note(starter: Cell) -> Cell:
    return _note(f"{NEW_STARTER}\n\n````python\n{_code(starter)}\n````")


def _note(text: str) -> Cell:
    return _kept({"cell_type": "markdown", "source": f"**Note from the upgrade.** {text}"})
