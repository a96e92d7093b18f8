"""The class file: an append-only log with one event a line. Replaying it rebuilds the room."""

import asyncio
import os
import re
import sqlite3
from contextlib import suppress
from pathlib import Path

from loopkit.classroom.events import EVENT, Command, Event
from loopkit.classroom.room import Room
from loopkit.workbook.folders import OWN_FOLDER

FORMAT_VERSION = 2  # Each line of format 1 is also a line of format 2.
HEADER = b'{"format": %d}' % FORMAT_VERSION


def class_file(workbook: Path) -> Path:
    return workbook.resolve() / OWN_FOLDER / "class.jsonl"


def read_room(path: Path) -> tuple[Room, int]:
    """The room, and the bytes that it came from. A last line cut short by a power failure is left out."""
    content = path.read_bytes() if path.exists() else b""
    *lines, unfinished = content.split(b"\n")
    room, number = Room(), 1
    version = re.match(rb'\{"format": ([1-9]\d{0,8})\}\r?\n', content)
    if version and int(version[1]) > FORMAT_VERSION:
        raise ValueError(f"{path} is from a newer loopkit, and has been left as it is. Upgrade to use it.")
    try:
        if content and not version:
            raise ValueError("no header")
        for line in lines[1:]:
            number += 1
            room.apply(EVENT.validate_json(line))
    except ValueError:
        advice = "Repair or delete that line, or move the file away to start afresh."
        raise ValueError(
            f"{path} is damaged at line {number}, and has been left as it is. {advice}"
        ) from None
    return room, len(content) - len(unfinished)


class Journal:
    """A room that saves each event. If the disk fails, the class goes on and `error_message` says so."""

    def __init__(self, workbook: Path) -> None:
        self.path = class_file(workbook)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.lock = _lock(self.path.with_suffix(".lock"))
        try:
            self.room, size = read_room(self.path)
            self.file = self.path.open("r+b" if size else "wb", buffering=0)
            if size:
                self.file.write(HEADER)
        except (OSError, ValueError):
            self.lock.close()
            raise
        self.file.seek(self.file.truncate(size))
        self.unsaved = b"" if size else HEADER + b"\n"
        self.error_message = ""
        self.next_command = asyncio.Event()

    def record(self, event: Event) -> None:
        self.room.apply(event)
        self.unsaved += event.model_dump_json().encode() + b"\n"
        try:
            while self.unsaved:
                self.unsaved = self.unsaved[self.file.write(self.unsaved) :]
            if isinstance(event, Command):  # Waiting for the disk on every vote would slow the room.
                os.fsync(self.file.fileno())
            self.error_message = ""
        except OSError as error:
            self.error_message = f"Votes are counted but not saved: {self.path} cannot be written ({error})."
        if isinstance(event, Command):
            self.next_command.set()
            self.next_command = asyncio.Event()

    async def wait_for_command(self, seen_revision: str, seconds: float) -> None:
        """Long polling: a client that is up to date waits for the next command."""
        if seen_revision == str(self.room.revision):
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self.next_command.wait(), seconds)

    def close(self) -> None:
        self.file.close()
        self.lock.close()


def _lock(path: Path) -> sqlite3.Connection:
    """SQLite's lock works on every system, and ends with the process however that ends."""
    try:
        lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        advice = "If another `loopkit lab` is teaching from this workbook, use that one or stop it."
        raise OSError(f"Cannot take {path} ({error}). {advice}") from None
    return lock
