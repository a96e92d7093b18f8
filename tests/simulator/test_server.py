"""A real `loopkit serve` process. What the SDK can do is tested against it and in process alike."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, nullcontext
from urllib.parse import urlsplit
from uuid import uuid4

import anthropic
import httpx2
import pytest
from doctor.histories import ASK, TIDES, assistant, call, request

import loopkit
from loopkit.simulator.scenarios import NAMED
from loopkit.simulator.server import MAX_CLIENTS, serve
from loopkit.simulator.wire import MAX_BODY_BYTES

KEY = "dummy-key-that-must-not-be-logged"
PLAIN_SCRIPT = f"""
import anthropic
reply = anthropic.Anthropic().messages.create(**{request()!r})
print(reply.stop_reason, reply.content[-1].input)
"""


@contextmanager
def served(*options):
    command = [sys.executable, "-m", "loopkit", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield process.stdout.readline().strip().removeprefix("ANTHROPIC_BASE_URL="), process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def url():
    with served() as (address, process):
        process.stdout.close()  # Nobody reads the log, and the server must carry on.
        yield address


def client_at(url, **options):
    return anthropic.Anthropic(
        api_key=KEY, base_url=url, http_client=httpx2.Client(trust_env=False), **options
    )


def connection_to(url):
    return closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=10))


@pytest.fixture(params=["in process", "over HTTP"])
def client(request, url):
    with loopkit.connect() if request.param == "in process" else client_at(url) as client:
        yield client


def test_create_stream_and_count_agree(client):
    reply = client.messages.create(**request())
    with client.messages.stream(**request()) as stream:
        streamed = stream.get_final_message()
    counted = client.messages.count_tokens(model=loopkit.MODEL, messages=[ASK], tools=[TIDES])
    assert reply.content[-1].input == streamed.content[-1].input == {"port": "Brest"}
    assert counted.input_tokens == reply.usage.input_tokens


def test_errors_raise_the_sdks_classes(client):
    with pytest.raises(anthropic.BadRequestError, match="without `tool_result` blocks"):
        client.messages.create(**request(assistant(call()), ASK))
    with pytest.raises(anthropic.NotFoundError):
        client.models.list()


@pytest.mark.parametrize("options", [{}, {"stream": True}, {"thread": False}])
def test_the_tool_runner(client, options):
    @anthropic.beta_tool
    def get_tide(port: str) -> str:
        """The next high tide at a port."""
        return f"High tide at {port} is at 06:12."

    final = client.beta.messages.tool_runner(**request(tools=[get_tide]), **options).until_done()
    assert final.stop_reason == "end_turn"
    assert "Brest is at 06:12" in final.content[-1].text


@pytest.mark.parametrize("over_http", [False, True])
def test_the_async_client(url, over_http):
    async def ask():
        direct = {"api_key": KEY, "base_url": url, "http_client": httpx2.AsyncClient(trust_env=False)}
        async with anthropic.AsyncAnthropic(**direct) if over_http else loopkit.connect_async() as client:
            async with client.messages.stream(**request()) as stream:
                streamed = await stream.get_final_message()
            return [streamed, *await asyncio.gather(*(client.messages.create(**request()) for _ in range(5)))]

    assert [reply.stop_reason for reply in asyncio.run(ask())] == ["tool_use"] * 6


def test_an_unmodified_script(url):
    environment = {
        **os.environ,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "none",
        "NO_PROXY": "127.0.0.1",
    }
    printed = subprocess.check_output([sys.executable, "-c", PLAIN_SCRIPT], env=environment, text=True)
    assert printed.strip() == "tool_use {'port': 'Brest'}"


def test_each_base_url_has_its_own_queue(url):
    ada, bob = (client_at(f"{url}/scenarios/refusal,quiet_end_turn/{name}") for name in ("ada", "bob"))
    reasons = [client.messages.create(**request()).stop_reason for client in (ada, bob, ada, ada, bob)]
    assert reasons == ["refusal", "refusal", "end_turn", "tool_use", "end_turn"]


def test_the_queue_used_longest_ago_is_forgotten(url):
    with connection_to(url) as connection:

        def status(name):
            connection.request("POST", f"/scenarios/overloaded/{name}/v1/messages", json.dumps(request()))
            response = connection.getresponse()
            response.read()
            return response.status

        assert [status("first"), status("first")] == [529, 200]
        assert {status(other) for other in range(MAX_CLIENTS)} == {529}
        assert status("first") == 529


def test_a_dropped_connection_and_an_unknown_scenario(url):
    client = client_at(f"{url}/scenarios/dropped_connection", max_retries=0)
    with pytest.raises(anthropic.APIConnectionError):
        client.messages.create(**request())
    assert client.messages.create(**request()).stop_reason == "tool_use"
    with pytest.raises(anthropic.NotFoundError, match=r"Choose from: .*refusal"):
        client_at(f"{url}/scenarios/refuse").messages.create(**request())


@pytest.mark.parametrize(
    ("method", "body", "headers", "status"),
    [
        pytest.param("POST", bytes(MAX_BODY_BYTES + 1), {}, 413, id="large"),
        pytest.param("POST", [bytes(2**20)] * 33, {}, 413, id="large in chunks"),
        pytest.param("POST", b"", {"content-length": str(10**12)}, 413, id="large and not yet sent"),
        pytest.param("POST", b"x", {"content-type": "multipart/form-data"}, 400, id="a form"),
        pytest.param("BREW", b"", {}, 405, id="unknown method"),
    ],
)
def test_refusals_over_http_are_in_the_apis_format(url, method, body, headers, status):
    with connection_to(url) as connection:
        connection.request(method, "/v1/messages", body, headers)
        response = connection.getresponse()
        assert (response.status, json.load(response)["type"]) == (status, "error")


def test_the_log_has_one_clean_line_a_request():
    with served("--scenario", "refusal") as (url, process):
        client = client_at(url)
        client.messages.create(**request(), extra_query={"key": KEY})
        with pytest.raises(anthropic.BadRequestError):
            client.messages.create(**request(), extra_body={"\x1b[2J\nforged": 1})
        process.terminate()
        log = process.stdout.read()
    assert "simulated" in log
    assert KEY not in log
    assert log.splitlines()[2:] == [
        "POST /v1/messages 200 (staged: refusal) refusal",
        "POST /v1/messages 400 \\x1b[2J\\nforged: Extra inputs are not permitted",
    ]


def test_it_says_why_it_cannot_start():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OSError, match="Choose another"):
        serve(taken.getsockname()[1])
    with pytest.raises(ValueError, match="not a port"):
        serve(70_000)
    with pytest.raises(ValueError, match="no scenario named 'refuse'"):
        serve(0, ["refuse"])


@pytest.fixture(params=["in process", "over HTTP"])
def staged(request, url):
    def client_for(name):
        if request.param == "in process":
            return loopkit.simulate(NAMED[name]())
        return client_at(f"{url}/scenarios/{name}/{uuid4()}")

    return client_for


@pytest.mark.parametrize("place", ["", "_in_text"])
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("stream_error", anthropic.APIStatusError),
        ("stream_dropped", anthropic.APIConnectionError),
        ("stream_ends_early", None),
    ],
)
def test_a_failed_stream_stops_inside_a_block_and_is_not_retried(staged, name, error, place):
    with staged(name + place) as client, client.messages.stream(**request()) as stream:
        with pytest.raises(error) if error else nullcontext() as caught:
            stream.until_done()
        partial, whole = stream.current_message_snapshot, client.messages.create(**request())
    assert (partial.stop_reason, whole.stop_reason) == (None, "tool_use")
    if place:
        assert [block.text for block in partial.content] == [
            whole.content[0].text[: len(whole.content[0].text) // 2]
        ]
    else:
        assert partial.content[-1].input == {}
    if name == "stream_error":
        assert (caught.type, caught.value.status_code, caught.value.type) == (error, 200, "overloaded_error")


def test_the_cache_lasts_from_one_request_to_the_next(client):
    body = request(system=f"{uuid4()} " + "High tide. " * 2000, cache_control={"type": "ephemeral"})
    first = client.messages.create(**body).usage
    with client.messages.stream(**body) as stream:
        assert (
            stream.get_final_message().usage.cache_read_input_tokens
            == first.cache_creation_input_tokens
            > 4096
        )
