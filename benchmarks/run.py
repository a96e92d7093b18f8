"""Measures every speed figure, with both sides of a ratio in the same run: python benchmarks/run.py [PART...]

Exits 1 if a figure misses its target.
"""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

PARTS = ("notebooks", "calls", "kernel", "commands", "growth", "votes", "browser")


def main(parts: list[str]) -> int:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"No part is called {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "LOOPKIT_"))]:
        del os.environ[name]
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' imports come from cached bytecode.
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}\n")
    print("| What | Measured | Target | Met |\n|---|---|---|---|")
    missed = False
    for part in parts or PARTS:
        for row in import_module(part).rows():
            met = "" if not row.target else "yes" if row.is_met else "NO"
            print(
                f"| {row.what} | {row.measured} | {row.target} | {met} |",
                flush=True,
            )
            missed |= not row.is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
