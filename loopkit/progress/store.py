"""The learner's answers and passed exercises, in a SQLite file in their workbook folder."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from loopkit.progress.answers import Answer, Question
from loopkit.workbook.folders import OWN_FOLDER

SECONDS_TO_WAIT = 10  # for another kernel's write

# Each entry takes a store from one format to the next. An empty file has format 0.
MIGRATIONS = (
    (
        """CREATE TABLE answers (
            version TEXT PRIMARY KEY, topic TEXT NOT NULL, question TEXT NOT NULL,
            choice TEXT, confidence INTEGER, correct INTEGER, at REAL NOT NULL)""",
        "CREATE TABLE passes (exercise TEXT PRIMARY KEY, code TEXT NOT NULL, at REAL NOT NULL)",
    ),
    (
        "ALTER TABLE passes RENAME TO last_passes",
        "CREATE TABLE passes (exercise TEXT NOT NULL, code TEXT NOT NULL, at REAL NOT NULL)",
        "INSERT INTO passes SELECT * FROM last_passes ORDER BY at",
        "DROP TABLE last_passes",
        "CREATE TABLE diagnoses (patient INTEGER PRIMARY KEY, place TEXT, cause_of INTEGER)",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)

# The first answer stands. It can still gain a verdict, if no option fitted when it was given.
RECORD_ANSWER = """INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (version)
    DO UPDATE SET correct = excluded.correct WHERE correct IS NULL AND choice = excluded.choice"""


@dataclass(frozen=True)
class Record:
    topic: str
    question: str
    answer: Answer
    correct: bool | None


@dataclass(frozen=True)
class Pass:
    exercise: str
    code: str  # empty when the code that passed was not in the notebook
    at: float


class Store:
    """Never raises: a lesson goes on without its store, and `error_message` says why."""

    def __init__(self, workbook: Path) -> None:
        self.path = workbook / OWN_FOLDER / "progress.sqlite3"
        self.error_message = ""

    def record_answer(
        self, question: Question, answer: Answer, correct: bool | None, topic: str = ""
    ) -> None:
        row = (question.version, topic, question.text, answer.choice, answer.confidence, correct, time.time())
        self._run(RECORD_ANSWER, row)

    def record_pass(self, exercise: str, code: str) -> None:
        """Earlier versions stay. Passing again with unchanged code adds nothing."""
        if self.passes().get(exercise) != code:
            self._run("INSERT INTO passes VALUES (?, ?, ?)", (exercise, code, time.time()))

    def record_diagnosis(self, patient: int, place: str | None, cause_of: int | None) -> None:
        self._run("INSERT OR IGNORE INTO diagnoses VALUES (?, ?, ?)", (patient, place, cause_of))

    def diagnoses(self) -> dict[int, tuple[str | None, int | None]]:
        """The first place and cause that were picked for each patient of the clinic."""
        return {patient: (place, cause) for patient, place, cause in self._run("SELECT * FROM diagnoses")}

    def records(self) -> dict[str, Record]:
        """By the question's version, oldest first."""
        rows = self._run(
            "SELECT version, topic, question, choice, confidence, correct FROM answers ORDER BY at"
        )
        return {
            version: Record(topic, text, Answer(choice, confidence), None if right is None else bool(right))
            for version, topic, text, choice, confidence, right in rows
        }

    def first_answer(self, version: str) -> Answer | None:
        record = self.records().get(version)
        return record.answer if record else None

    def passes(self) -> dict[str, str]:
        """Each passed exercise, with the code that last passed it."""
        return {each.exercise: each.code for each in self.pass_history()}

    def pass_history(self) -> list[Pass]:
        """Oldest first."""
        return [Pass(*row) for row in self._run("SELECT exercise, code, at FROM passes ORDER BY rowid")]

    def _run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        writes = not statement.startswith("SELECT")
        try:
            if writes:
                self.path.parent.mkdir(exist_ok=True)
            elif not self.path.exists():
                return []
            with _connect(self.path) as db, _connect(":memory:") as copy:
                db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                if (version := _format_of(db)) < FORMAT_VERSION:
                    if not writes:  # Reading never changes the file, which may be read-only.
                        db.backup(copy)
                        db = copy
                    for step in chain(*MIGRATIONS[version:], [f"PRAGMA user_version = {FORMAT_VERSION}"]):
                        db.execute(step)
                rows = db.execute(statement, values).fetchall()
                db.commit()
                return rows
        except sqlite3.NotSupportedError as error:
            cause = f"{error}. Upgrade loopkit to use it."
        except (OSError, sqlite3.OperationalError) as error:
            cause = f"cannot be used ({error}). Check that it and its folder are writable."
        except (sqlite3.Error, UnicodeDecodeError) as error:
            cause = f"is damaged ({error}). Restore it from a backup, or move it away to start afresh."
        self.error_message = (
            f"Progress is not being saved: {self.path} {cause} The file has been left as it is."
        )
        return []


def _connect(path: Path | str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT, isolation_level=None))


def _format_of(db: sqlite3.Connection) -> int:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise sqlite3.NotSupportedError(f"has format {version}, from a newer loopkit")
    (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if health != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's integrity check")
    if version < 1 and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it holds another program's tables")
    return max(int(version), 0)
