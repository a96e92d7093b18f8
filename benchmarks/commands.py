"""Each command as a whole process."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measuring import Row, history, side_by_side, under

from loopkit.workbook import copies

LOOPKIT = shutil.which("loopkit", path=sysconfig.get_path("scripts")) or "loopkit"
AGENT = Path(__file__).resolve().parents[1] / "tests" / "gauntlet" / "agents" / "as_stream.py"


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
        log, messages = Path(folder, "printed.log"), history(621)
        log.write_text("\n".join(f"INFO sending {messages[:length]}" for length in range(1, 622, 4)))
        what = f"`loopkit doctor`, a printed log of {log.stat().st_size / 1e6:.0f} MB"
        yield under(what, side_by_side(3, partial(run, "doctor", log))[0], 3)
    yield gauntlet_row()


def gauntlet_row() -> Row:
    command = ["gauntlet", "--json", '--call=get_tide(port="Brest")', "--", sys.executable, AGENT]
    report = json.loads(subprocess.run([LOOPKIT, *command], capture_output=True, check=True).stdout)
    starts = report["passed"] + 1  # The normal reply runs twice.

    def only_the_starts() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(subprocess.check_call, [[sys.executable, "-c", "import anthropic"]] * starts))

    ours, floor = side_by_side(3, partial(run, *command), only_the_starts)
    what = f"`loopkit gauntlet` on a streaming agent, against {starts} starts of Python with the SDK"
    return Row(what, f"{ours:.1f} s against {floor:.1f} s", "at most 3 s more", ours <= floor + 3)
