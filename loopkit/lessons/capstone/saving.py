"""Writes the learner's loop to a file of its own."""

import ast
from pathlib import Path

from loopkit.kit import View, describe, load, note, shell, stack
from loopkit.lessons.capstone.exercise import make


def save(path: str | Path) -> View:
    """Save `run_agent` with all that it uses, and run the gauntlet on the file."""
    if "run_agent" not in shell().user_ns:
        return note("Nothing was saved: there is no `run_agent` yet. Define it in decision 2.")
    return save_source(make.learner_code(), Path(path))


def save_source(source: str, path: Path) -> View:
    if imports := _loopkit_imports(source):
        return note(
            f"Nothing was saved: your loop relies on `{imports[0]}`, and the file must run without loopkit. "
            "Take what you need as an argument, or define it beside `run_agent`.",
            "bad",
        )
    try:
        code = load(source, str(path))
        code["run_agent"]
    except Exception as error:
        return note(
            f"Nothing was saved: on its own, your code fails with `{describe(error)}`. Put `run_agent` and "
            "all that it uses at the top level of one cell, and run that cell.",
            "bad",
        )
    try:
        if not path.exists():
            with path.open("x", encoding="utf-8") as file:
                file.write(source)
        elif path.read_text(encoding="utf-8", errors="replace") != source:
            return note(
                f"Nothing was saved: `{path}` holds something else. Pick another name, or delete it.",
                "warn",
            )
    except OSError as error:
        return note(f"Nothing was saved: `{path}` cannot be written ({error.strerror}).", "bad")
    results = make.grade(code)
    passed = sum(result.status == "passed" for result in results)
    saved = note(
        f"Your loop is in `{path.resolve()}`. On its own, that file passes {passed} of {len(make.checks)} "
        "scenarios on the simulator.",
        "good" if passed == len(make.checks) else "warn",
    )
    return saved if passed == len(make.checks) else stack(saved, make.report(results))


def _loopkit_imports(source: str) -> list[str]:
    def modules(node: ast.AST) -> list[str]:
        if isinstance(node, ast.ImportFrom):
            return [node.module or ""]
        return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []

    return [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if any(module.partition(".")[0] == "loopkit" for module in modules(node))
    ]
