"""One SDK call on the in-process simulator, against the same call to aimock on loopback. Needs npm."""

import contextlib
import io
import itertools
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import anthropic
import httpx2
from measuring import Row, history, side_by_side
from support.serving import printed

from loopkit import MODEL, connect, exchanges
from loopkit.lessons.toolbox import WEATHER_TOOL

PEER = "@copilotkit/aimock@1.44"
FIXTURE = {
    "match": {"userMessage": "weather"},
    "response": {"toolCalls": [{"name": "get_weather", "arguments": {"city": "Oslo"}}]},
}
CALLS_A_TURN, ROUNDS = 20, 60


@contextlib.contextmanager
def aimock() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "install", "--silent", "--ignore-scripts", "--prefix", folder, PEER], check=True)
        fixtures, log = Path(folder, "fixtures.json"), Path(folder, "log")
        fixtures.write_text(json.dumps({"fixtures": [FIXTURE]}))
        program = shutil.which("llmock", path=Path(folder, "node_modules", ".bin")) or "llmock"
        with (
            log.open("wb") as output,
            subprocess.Popen([program, "-p", "0", "-f", fixtures], stdout=output) as server,
        ):
            try:
                yield printed(server, log, r"(http://127\.0\.0\.1:\d+)\s")
            finally:
                server.terminate()


def calling(client: anthropic.Anthropic, length: int, is_resent: bool = True) -> Callable[[], None]:
    """As in a real loop, the history repeats and the newest message is one that has not been seen."""
    numbers = itertools.count()
    # More texts than the cache of token counts holds. They are built here, outside the timed part.
    histories = [
        history(length, "" if is_resent else f" {salt}")[:-1] for salt in range(1 if is_resent else 200)
    ]

    def turn() -> None:
        for number in itertools.islice(numbers, CALLS_A_TURN):
            question = {"role": "user", "content": f"What is the weather in Oslo? This is request {number}."}
            earlier = histories[number % len(histories)]
            reply = client.messages.create(
                model=MODEL, max_tokens=200, tools=[WEATHER_TOOL], messages=[*earlier, question]
            )
            assert reply.stop_reason == "tool_use"

    return turn


def constant(reply: bytes) -> anthropic.Anthropic:
    """The limit for any simulator: the SDK over a transport that does no work."""
    headers = {"content-type": "application/json"}
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, headers=headers, content=reply))
    return client_for("http://constant.invalid", httpx2.Client(transport=transport, trust_env=False))


def client_for(url: str, http_client: httpx2.Client) -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key="none", base_url=url, http_client=http_client)


def rows() -> Iterator[Row]:
    with contextlib.redirect_stdout(io.StringIO()):
        ours = connect()
    calling(ours, 1)()
    with aimock() as url:
        peer = client_for(url, anthropic.DefaultHttpxClient(trust_env=False))
        clients = ours, peer, constant(exchanges(ours)[-1].received)
        for length, is_resent, target in ((1, True, 1.5), (201, True, 0), (201, False, 1.0)):
            sides = [calling(client, length, is_resent) for client in clients]
            side_by_side(ROUNDS, *sides)  # Node's compiler needs a while to reach full speed.
            here, there, limit = (1000 * taken / CALLS_A_TURN for taken in side_by_side(ROUNDS, *sides))
            yield Row(
                f"An SDK call, history of {length}{'' if is_resent else ', every text new'}, against aimock",
                f"{here:.2f} ms against {there:.2f} ms: {there / here:.2f}×. "
                f"A constant reply takes {limit:.2f} ms: {there / limit:.2f}×",
                f"{target}× faster" if target else "",
                there / here >= target,
            )
