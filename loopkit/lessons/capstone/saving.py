"""Writes the learner's loop to a file of its own."""

import ast
import json
import re
from itertools import count
from pathlib import Path

import loopkit
from loopkit.kit import View, code, kernel_history, load_offline, note, stack
from loopkit.lessons.capstone.exercise import make


def save(path: str | Path) -> View:
    """Save the cells that `run_agent` needs, and run the gauntlet on the file."""
    history = kernel_history()
    if history.has_failed_edit(make.needs):
        return note(
            "Nothing was saved: a cell with your code stopped with an error. Fix it and run it.", "bad"
        )
    if source := history.source(make.needs):
        return save_source(source, Path(path).expanduser())
    return note("Nothing was saved: no cell has defined `run_agent` yet. Write it in the Make, and run it.")


def save_source(source: str, path: Path) -> View:
    source = re.sub(r"(?m)^from loopkit import MODEL\b(?!,)", f"MODEL = {json.dumps(loopkit.MODEL)}", source)
    if imports := _imports_of("loopkit", source):
        return note(
            f"Nothing was saved: your loop relies on `{imports[0]}`, and the file must run without loopkit. "
            "Take what you need as an argument, or define it beside `run_agent`.",
            "bad",
        )
    if path.suffix != ".py" or _imports_of(path.stem, source):
        return note(
            "Nothing was saved: pick a name that ends in `.py`, and that your code does not import.", "bad"
        )
    loading, loaded = load_offline(source, str(path))
    if loading.status != "passed":
        failure = note(f"Nothing was saved: your code fails outside this notebook. {loading.message}", "bad")
        return stack(failure, code(loading.traceback))
    try:
        if path.exists() and b"run_agent" not in path.read_bytes():
            return note(
                f"Nothing was saved: `{path}` holds something other than a loop. Pick another name.", "bad"
            )
        copy = _write(source.encode(), path)
    except OSError as error:
        return note(f"Nothing was saved: `{path}` cannot be written ({error.strerror}).", "bad")
    results = make.grade(loaded)
    passed = sum(result.status == "passed" for result in results)
    saved = note(
        f"Your loop is in `{path.resolve()}`. On its own, that file passes {passed} of {len(make.checks)} "
        "scenarios on the simulator." + (f" The file that was there is now `{copy.name}`." if copy else ""),
        "good" if passed == len(make.checks) else "warn",
    )
    return saved if passed == len(make.checks) else stack(saved, make.report(results))


def _write(content: bytes, path: Path) -> Path | None:
    """Returns the copy of the earlier file, if there was one with other content."""
    earlier, copy = path.read_bytes() if path.exists() else None, None
    if earlier not in (None, content):
        copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        copy = next(each for each in copies if not each.exists())
        copy.write_bytes(earlier or b"")
    path.write_bytes(content)
    return copy


def _imports_of(package: str, source: str) -> list[str]:
    def modules(node: ast.AST) -> list[str]:
        if isinstance(node, ast.ImportFrom):
            return [node.module or ""]
        return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []

    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if any(module.partition(".")[0] == package for module in modules(node))
    ]
