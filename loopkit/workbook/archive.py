"""A whole workbook as one zip file: how work moves from a browser to `loopkit lab`."""

import hashlib
import io
import tempfile
import zipfile
import zlib
from pathlib import Path

MOST_BYTES, MOST_FILES = 500_000_000, 10_000


def pack(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in filter(Path.is_file, folder.rglob("*")):
            archive.writestr(path.relative_to(folder).as_posix(), path.read_bytes())
    return packed.getvalue()


def unpack(file: Path) -> Path:
    """Into a new folder beside the file. The same file leads to the same folder, with what was done there."""
    folder = file.with_name(f"{file.stem}-{hashlib.sha256(file.read_bytes()).hexdigest()[:6]}")
    if folder.exists():
        return folder
    try:
        with zipfile.ZipFile(file) as archive, tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            entries = archive.infolist()
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
                raise ValueError(f"{file} holds more than {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB.")
            if not any(entry.filename.endswith(".ipynb") and "/" not in entry.filename for entry in entries):
                raise ValueError(f'{file} is not a workbook. Use the file from "Download my work".')
            archive.extractall(Path(scratch, "workbook"))
            Path(scratch, "workbook").rename(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, IndexError, RuntimeError) as error:
        raise ValueError(f"{file} cannot be unpacked ({error}). Download it again.") from error
    return folder
