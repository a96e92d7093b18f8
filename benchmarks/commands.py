"""Each command as a whole process."""

import json
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Row, history, side_by_side, under

from loopkit.workbook import copies

LOOPKIT = shutil.which("loopkit", path=sysconfig.get_path("scripts")) or "loopkit"


def run(*arguments: str | Path, exits: int = 0) -> None:
    assert subprocess.run([LOOPKIT, *arguments], capture_output=True).returncode == exits


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        request, messages = Path(folder, "request.json"), history(41)
        request.write_text(json.dumps(messages[:9] + messages[10:]))
        copies.refresh(Path(folder))
        for what, work, limit in (
            ("`loopkit --help`", partial(run, "--help"), 0.2),
            ("`loopkit doctor`, 40 messages with a fault", partial(run, "doctor", request, exits=1), 0.5),
            ("`loopkit progress`", partial(run, "progress", folder), 0.5),
        ):
            yield under(what, side_by_side(11, work)[0], limit)
