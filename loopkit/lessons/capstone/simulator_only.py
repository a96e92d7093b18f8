"""Runs a script that may connect only to ANTHROPIC_BASE_URL, whichever key or address it brings itself.

python simulator_only.py SCRIPT
"""

import os
import runpy
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


def main(script: str) -> None:
    simulator = urlsplit(os.environ["ANTHROPIC_BASE_URL"])

    def refuse_other_addresses(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            address = arguments[1] if event == "socket.connect" else arguments
            if tuple(address[:2]) != (simulator.hostname, simulator.port):
                sys.exit("This run may connect only to the simulator.")

    sys.addaudithook(refuse_other_addresses)
    sys.argv, sys.path[0] = [script], str(Path(script).resolve().parent)
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main(sys.argv[1])
