"""SQLite in a page, where it can neither tell threads apart nor keep a file open on the drive."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from loopkit.browser import DRIVE
from loopkit.browser.refusal import refuse


class Connection(sqlite3.Connection):
    """Applies SQLite's rule about threads, in its own words."""

    def __init__(self, database: Any, *args: Any, check_same_thread: bool = True, **kwargs: Any) -> None:
        if ":memory:" not in str(database) and Path(database).absolute().is_relative_to(DRIVE):
            refuse('A database in a file, unlike ":memory:",')()
        self.owner = threading.get_ident() if check_same_thread else None
        super().__init__(database, *args, **kwargs)

    def __getattribute__(self, name: str) -> Any:
        found, owner = super().__getattribute__(name), super().__getattribute__("owner")

        def checked(*args: Any, **kwargs: Any) -> Any:
            if owner not in (None, threading.get_ident()):
                raise sqlite3.ProgrammingError(
                    "SQLite objects created in a thread can only be used in that same thread. The object "
                    f"was created in thread id {owner} and this is thread id {threading.get_ident()}."
                )
            return found(*args, **kwargs)

        return checked if name.startswith(("execute", "cursor", "commit", "close")) else found


@contextmanager
def connect_to_copy(path: Path | str) -> Iterator[Any]:
    """For the progress store: its file is read and replaced whole."""
    with closing(sqlite3.Connection(":memory:", isolation_level=None)) as db:
        copy: Any = db
        with suppress(FileNotFoundError):  # Any other error must not look like an empty store.
            if isinstance(path, Path) and (before := path.read_bytes()):
                copy.deserialize(before)
        yield db
        if isinstance(path, Path) and db.total_changes:
            draft = path.with_suffix(".draft")
            draft.write_bytes(copy.serialize())
            draft.replace(path)
