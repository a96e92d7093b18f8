"""Runs the programs that a build needs."""

import shutil
import subprocess
from pathlib import Path


def run(purpose: str, program: str, *arguments: str | Path, folder: Path) -> None:
    """A program's output is shown only if it fails."""
    found = shutil.which(program)
    if not found:
        raise OSError(f"Building the site needs Node.js 20 or later, and `{program}` is not on the PATH.")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise OSError(f"Could not {purpose}:\n{(done.stdout + done.stderr)[-3000:]}")
