"""Runs the user's program once, against a simulator of its own on loopback."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

from loopkit.gauntlet.traffic import Traffic
from loopkit.simulator.server import listen

DUMMY_KEY = "sk-ant-gauntlet-dummy-key"
CREDENTIAL_OR_URL = re.compile(r"(?i)(ANTHROPIC|CLAUDE)_\w*(KEY|TOKEN|SECRET|HEADERS|PROFILE|URL|FILE)")
MOST_OUTPUT_BYTES = 20 * 1024 * 1024


@dataclass(frozen=True)
class Run:
    traffic: Traffic
    output: str
    exit_code: int | None  # None if the gauntlet stopped it


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    timeout: float

    async def run(self, traffic: Traffic, has_waited_enough: Callable[[], bool] = lambda: False) -> Run:
        server, url = listen(0, lambda path: (traffic, path), log=lambda line: None)
        # Files and not pipes: a child process that outlives the program would keep a pipe open.
        with TemporaryFile() as out, TemporaryFile() as err:
            process = subprocess.Popen(
                self.command,
                env=_environment(url),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
            traffic.last_request_at = time.monotonic()
            try:
                while (exit_code := process.poll()) is None:
                    is_silent = time.monotonic() - traffic.last_request_at > self.timeout
                    floods = sum(os.fstat(file.fileno()).st_size for file in (out, err)) > MOST_OUTPUT_BYTES
                    if traffic.must_stop or is_silent or floods or has_waited_enough():
                        break
                    await asyncio.sleep(0.01)
            finally:
                _kill(process)
                server.stop()
                await server.close_all_connections()
            for file in (out, err):
                file.seek(0)
            output = b"\n".join(file.read(MOST_OUTPUT_BYTES) for file in (out, err)).decode(errors="replace")
        return Run(traffic, output.replace(url.removeprefix("http://"), "simulator"), exit_code)


def _environment(url: str) -> dict[str, str]:
    """The real key is removed under any name, and so is any other address of the API."""
    keys = {os.environ.get(name) for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")}
    kept = {
        name: DUMMY_KEY if value and (value in keys or "sk-ant-" in value) else value
        for name, value in os.environ.items()
        if not CREDENTIAL_OR_URL.match(name)
    }
    direct = ",".join(filter(None, ["127.0.0.1", kept.get("NO_PROXY"), kept.get("no_proxy")]))
    kept |= {"NO_PROXY": direct, "no_proxy": direct}
    return kept | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY}


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
