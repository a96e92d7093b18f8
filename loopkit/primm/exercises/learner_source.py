"""Picks the cells that a learner's code needs, and joins them as they were typed."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from loopkit.statements import Cell, Statement, statements_of

KEY = re.compile(r"sk-ant-[\w-]{8,}")
KEY_REMOVED = "<key removed>"
DEFINED = re.compile(r"^(?:def|async def|class) (\w+)", re.MULTILINE)
FUTURE_IMPORT = re.compile(r"^from __future__ import .*[^(\n]\n", re.MULTILINE)
NOTEBOOK_ONLY = re.compile(
    rf"^from loopkit(?! import MODEL$)|^import loopkit|\b(Async)?Anthropic\w*\(|{KEY.pattern}"
)
REQUEST = re.compile(r"\.messages\.(create|stream|parse)\b")
COMMENTED_OUT = "# Not run here: the next lines need their own notebook, may send a request, or failed."


class History:
    """`clients` are the names that hold an SDK client. No value from the kernel is ever copied."""

    def __init__(self, cells: Sequence[Cell], clients: Collection[str] = ()) -> None:
        self.cells = {cell: statements_of(cell) for cell in cells}
        ran = [statement for own in self.cells.values() for statement in own if statement.ran]
        self.order = {statement: number for number, statement in enumerate(ran)}
        self.binders: dict[str, list[Statement]] = {}
        for statement in ran:
            for name in statement.binds:
                self.binders.setdefault(name, []).append(statement)
        newest = {s.cell.id: s.cell for s in ran if not self._skipped_definitions(s.cell)}
        self.current = set(newest.values())  # the latest run of each cell that defined all its functions
        self.clients = set(clients)

    def has_failed_edit(self, names: Sequence[str]) -> bool:
        """Whether a cell with a newer version of `names`, or of a helper, stopped before it got there."""
        used = {*names}.union(*(statement.binds for statement in self._closure(self._newest(names))))
        newest = {name: cell for cell in self.cells for name in DEFINED.findall(cell.text) if name in used}
        return any(cell.failed and not self._binds(cell, name) for name, cell in newest.items())

    def replaced_names(self, names: Sequence[str]) -> list[str]:
        """What the cell of `names` defines and uses, but another cell has defined since."""
        roots = self._newest(names)
        return sorted(
            name
            for name in {name for statement in self._closure(roots) for name in statement.reads}
            if any(self._binds(root.cell, name) for root in roots)
            and all(self.binders[name][-1].cell is not root.cell for root in roots)
        )

    def source(self, names: Sequence[str]) -> str:
        """Empty if the names were only imported."""
        if all(root.is_import for root in self._newest(names)):
            return ""
        kept = needed = self._needed(names)
        whole: dict[Cell, set[Statement]] = {}  # each cell with its statements that must not run again
        while cell := next((s.cell for s in kept if s.cell not in whole and self._is_whole(s, names)), None):
            whole[cell] = self._to_comment_out(cell, needed)
            others = [each for each in self.cells[cell] if each not in whole[cell]]
            kept = kept | self._closure(others, lambda each: each in needed or not self._needs_notebook(each))
        loose = [s for s in self.order if s in kept and not _is_in_whole_cell(s, whole)]
        parts = ["\n".join(dict.fromkeys(each.text for each in loose if each.is_import))]
        for cell in self._in_order({s.cell for s in kept if s.cell in whole or not s.is_import}, kept):
            earlier = [each.text for each in loose if each.cell is cell and not each.is_import]
            parts += [_commented(self.cells[cell][0].lines, whole[cell])] if cell in whole else earlier
        return KEY.sub(KEY_REMOVED, join_cells(parts))

    def _newest(self, names: Iterable[str]) -> list[Statement]:
        return [self.binders[name][-1] for name in names if name in self.binders]

    def _earlier(self, statement: Statement, name: str) -> list[Statement]:
        return [each for each in self.binders.get(name, []) if self.order[each] < self.order[statement]]

    def _binds(self, cell: Cell, name: str) -> bool:
        return any(binder.cell is cell for binder in self.binders.get(name, []))

    def _skipped_definitions(self, cell: Cell) -> bool:
        return cell.failed and any(each.is_definition and not each.ran for each in self.cells[cell])

    def _is_whole(self, statement: Statement, names: Sequence[str]) -> bool:
        """A cell's older version, or a cell that only lends an import, gives just the needed lines."""
        own = self.cells[statement.cell]
        if statement.is_import and not all(each.is_import and "loopkit" not in each.text for each in own):
            return False
        return statement.cell in self.current or not statement.binds.isdisjoint(names)

    def _uses(self, statement: Statement, names: Iterable[str]) -> Iterator[Statement]:
        """The statements that gave these names the values that `statement` sees."""
        for name in names:
            binders, earlier = self.binders.get(name, []), self._earlier(statement, name)
            if name in statement.reads_now and earlier:
                is_edited_since = earlier[-1].cell not in self.current and name not in statement.binds
                if not is_edited_since or statement.cell in (earlier[-1].cell, binders[-1].cell):
                    binders = earlier
            if binders and binders[-1].is_import:  # `import a.b` and `import a.c` both count.
                by_text = {s.text: s for s in sorted(binders, key=lambda s: s.cell is statement.cell)}
                same = (s for s in by_text.values() if s.text.startswith(f"import {name}."))
                yield from (by_text[binders[-1].text], *same)
            else:
                yield from binders[-1:]

    def _closure(
        self, start: Iterable[Statement], follows: Callable[[Statement], bool] = lambda _: True
    ) -> set[Statement]:
        """`start`, and every statement that it depends on through those that `follows` accepts."""
        found, waiting = set[Statement](), list(start)
        while waiting:
            if (statement := waiting.pop()) not in found:
                found.add(statement)
                waiting += filter(follows, self._uses(statement, statement.reads))
        return found

    def _needed(self, names: Sequence[str]) -> set[Statement]:
        """The definitions behind `names`, and whatever mutates them later, such as a decorator."""
        needed, added = set[Statement](), self._newest([*names, "annotations"]) + self.binders.get("*", [])
        call = re.compile(rf"\b({'|'.join(names)})\(")
        others = [s for s in self.order if s.cell in self.current]
        others = [s for s in others if s.is_definition or not call.search(s.text)]
        while added:
            needed |= self._closure(added, lambda s: s.is_definition or not s.reads_now & self.clients)
            mutating = (s for s in others if s not in needed and self._mutates(s) & needed)
            added = [statement for statement in mutating if not self._needs_notebook(statement)]
        return needed

    def _mutates(self, statement: Statement) -> set[Statement]:
        """The values that it changes, by itself or through what it calls. A call changes no function."""
        names = statement.changes & statement.reads_now
        names |= {name for each in self._closure(self._uses(statement, names)) for name in each.changes}
        return {
            each
            for name in names
            for each in self._earlier(statement, name)[-1:]
            if (each.cell is statement.cell or not each.is_import)
            and (not isinstance(each.node, ast.FunctionDef) or f"{name}." in statement.text)
        }

    def _needs_notebook(self, statement: Statement, *patterns: re.Pattern[str]) -> bool:
        """Whether running it can reach a client, a key or something that only its notebook has."""
        unavailable = {*self.clients, "display", "get_ipython"}
        start = self._uses(statement, statement.reads_now) if statement.is_definition else [statement]
        return any(
            each.reads & unavailable or any(bad.search(each.text) for bad in (NOTEBOOK_ONLY, *patterns))
            for each in self._closure(start)
        )

    def _to_comment_out(self, cell: Cell, needed: set[Statement]) -> set[Statement]:
        """The cell's statements that failed, or that must not run again outside their notebook."""
        unsafe: set[Statement] = set()
        for statement in (each for each in self.cells[cell] if each not in needed):
            patterns = [] if statement.is_definition else [REQUEST]
            if not statement.ran or statement.awaits or self._needs_notebook(statement, *patterns):
                unsafe.add(statement)
            elif any(not other.is_import for other in unsafe) and not statement.is_definition:
                used = self._uses(statement, statement.reads_now)  # It may read what those changed.
                unsafe |= {statement for each in used if not each.is_import}
        return unsafe

    def _in_order(self, cells: set[Cell], kept: set[Statement]) -> list[Cell]:
        """As they were first run, except that a cell comes after those that it needs or overrides."""
        ordered: dict[Cell, None] = {}
        first_runs = list(dict.fromkeys(cell.id for cell in self.cells))

        def add(cell: Cell) -> None:
            cells.discard(cell)
            for statement in (each for each in self.cells[cell] if each in kept):
                overridden = [s for name in statement.binds for s in self.binders[name] if not s.is_import]
                before = {s for s in overridden if s in kept and self.order[s] < self.order[statement]}
                needs = list(self._uses(statement, statement.reads_now))
                before |= set(needs) if statement.is_definition else self._closure(needs)
                for each in sorted(before, key=self.order.__getitem__):
                    if each.cell in cells:
                        add(each.cell)
            ordered[cell] = None

        while cells:
            add(min(cells, key=lambda cell: first_runs.index(cell.id)))
        return list(ordered)


def join_cells(cells: Iterable[str]) -> str:
    """One module. Python takes `from __future__` only at its top."""
    source = "\n\n\n".join(cell.strip("\n") for cell in cells if cell.strip()) + "\n"
    try:
        compile(source, "<cells>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError:
        return "".join(dict.fromkeys(FUTURE_IMPORT.findall(source))) + "\n" + FUTURE_IMPORT.sub("", source)
    return source


def _is_in_whole_cell(statement: Statement, whole: dict[Cell, set[Statement]]) -> bool:
    return statement.cell in whole and all(off.span != statement.span for off in whole[statement.cell])


def _commented(lines: list[str], statements: Iterable[Statement]) -> str:
    numbers = {number for statement in statements for number in statement.span}
    shown = [f"# {line}" if number in numbers else line for number, line in enumerate(lines)]
    if numbers:
        shown.insert(min(numbers), COMMENTED_OUT)
    return "\n".join(shown)
