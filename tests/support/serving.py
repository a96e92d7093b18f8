"""`loopkit serve` as a real process."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(*options):
    """Yields the base URL."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as output:
            command = [sys.executable, "-m", "loopkit", "serve", "--port", "0", *options]
            process = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            yield printed(process, log, r"ANTHROPIC_BASE_URL=(\S+)\s")
        finally:
            process.terminate()
            process.wait(60)


def printed(process, log, pattern):
    """Wait until a process has written this to its log, and return the first group."""
    for _ in range(2400):
        if found := re.search(pattern, log.read_text(encoding="utf-8")):
            return found[1]
        assert process.poll() is None, log.read_text(encoding="utf-8")
        time.sleep(0.05)
    raise TimeoutError(log.read_text(encoding="utf-8"))
