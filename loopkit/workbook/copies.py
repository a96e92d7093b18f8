"""Copies the shipped notebooks into the learner's workbook, and keeps the copies up to date."""

import hashlib
import json
import os
from pathlib import Path

from loopkit.workbook.folders import OWN_FOLDER, notebooks_in, shipped_folder


def refresh(folder: Path) -> str:
    """Copy what is missing, replace what is outdated and untouched, and say what was done."""
    shipped = shipped_folder()
    manifest = folder / OWN_FOLDER / "copies.json"
    manifest.parent.mkdir(parents=True, exist_ok=True)
    copied_as = _read_manifest(manifest)
    new, refreshed, kept = list[str](), list[str](), list[str]()
    for original in notebooks_in(shipped):
        name = original.relative_to(shipped).as_posix()
        copy, newest = folder / name, _fingerprint(original)
        theirs = _fingerprint(copy) if copy.exists() else None
        if theirs not in (None, newest, copied_as.get(name)):
            kept += [name] if copied_as.get(name) != newest else []
            continue
        if theirs != newest:
            _write(copy, original.read_bytes())
            (refreshed if theirs else new).append(name)
        copied_as[name] = newest
    if copied_as != _read_manifest(manifest):
        _write(manifest, json.dumps(copied_as, indent=1).encode())

    lines = [f"Your workbook is {folder.resolve()}"]
    if new:
        lines.append(f"Copied: {', '.join(new) if len(new) < 4 else f'{len(new)} notebooks'}")
    if refreshed:
        lines.append(f"Refreshed, as you had not touched them: {', '.join(refreshed)}")
    if kept:
        lines.append(f"Kept as you left them, though a different version ships now: {', '.join(kept)}")
    lines.append("For a fresh copy of a notebook, rename or delete yours and run this command again.")
    return "\n".join(lines)


def _fingerprint(notebook: Path) -> str:
    """Covers cells and their outputs. Merely opening a notebook changes only its metadata."""
    try:
        cells = json.loads(notebook.read_text(encoding="utf-8-sig"))["cells"]
        work = [(cell["cell_type"], "".join(cell["source"]), cell.get("outputs") or []) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return "unreadable"
    return hashlib.sha256(json.dumps(work).encode()).hexdigest()


def _read_manifest(path: Path) -> dict[str, str]:
    """Without it, every notebook that differs counts as touched, which loses nothing."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
