"""Live mode from end to end, with `loopkit serve` in the real API's place."""

import asyncio
import socket
from contextlib import suppress

import anthropic
import nbformat
import pytest
from support.claiming import work_through
from support.frontend import Frontend
from support.serving import serving
from support.workbook import CONCEPTS

import loopkit
from loopkit.client.budget import KERNEL_BUDGET, BudgetSpent
from loopkit.client.settings import PlainError, SetupError
from loopkit.lessons.toolbox import WEATHER_TOOL
from loopkit.simulator import cost_usd

KEY = "sk-made-up-0123456789"
PDF = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "JVBE"}}
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBO"}}
CODE_TOOL = {"type": "code_execution_20250825", "name": "code_execution"}
ADDED_TOOL = {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": CODE_TOOL}}


@pytest.fixture(scope="module")
def url():
    with serving() as address:
        yield address


def live(url, **more):
    return {"LOOPKIT_MODE": "live", "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url, **more}


@pytest.fixture
def go_live(dotenv, url):
    return lambda url=url, **more: dotenv(
        "".join(f"{name}={value}\n" for name, value in live(url, **more).items())
    )


def request(text="What is the weather in Oslo?"):
    messages = [{"role": "user", "content": text}]
    return {"model": loopkit.MODEL, "max_tokens": 100, "tools": [WEATHER_TOOL], "messages": messages}


def test_every_kind_of_call_is_logged_and_charged_what_it_cost(go_live, capsys):
    go_live()

    async def asynchronously():
        async with loopkit.connect_async() as client:
            await client.messages.create(**request())
            async with client.messages.stream(**request()) as stream:
                await stream.get_final_message()

    with loopkit.recording() as log, loopkit.connect() as client:
        reply = client.messages.create(**request())
        with client.messages.stream(**request()) as stream:
            stream.get_final_message()
        asyncio.run(asynchronously())
        client.messages.count_tokens(model=loopkit.MODEL, messages=request()["messages"])
    each = (reply.usage.input_tokens + 5 * reply.usage.output_tokens) / 1e6
    assert KERNEL_BUDGET.spent_usd == pytest.approx(4 * each)
    assert [exchange.response["content"] for exchange in list(log)[:4]] == [reply.to_dict()["content"]] * 4
    said = capsys.readouterr().out
    assert said.startswith("Live mode")
    assert KEY not in said


def test_the_budget_stops_a_loop_that_catches_every_exception(go_live):
    go_live(LOOPKIT_BUDGET_USD="0.01")
    with pytest.raises(BudgetSpent, match="LOOPKIT_BUDGET_USD"):
        for _ in range(100):
            with suppress(Exception), loopkit.connect() as client:
                client.messages.create(**request())
    assert 0.005 < KERNEL_BUDGET.spent_usd <= 0.01


def test_an_abandoned_stream_is_charged_its_worst_case(go_live):
    go_live()
    with loopkit.connect() as client, client.messages.stream(**request() | {"max_tokens": 20_000}):
        pass
    assert KERNEL_BUDGET.spent_usd > 0.1


def test_a_request_that_never_arrives_or_is_rejected_costs_nothing(go_live):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        go_live(f"http://127.0.0.1:{unused.getsockname()[1]}")
        with pytest.raises(anthropic.APIConnectionError):
            loopkit.connect().with_options(max_retries=0).messages.create(**request())
    go_live()
    with pytest.raises(anthropic.BadRequestError), loopkit.connect() as client:
        client.messages.create(**request(""))
    assert KERNEL_BUDGET.spent_usd == pytest.approx(0)


def test_a_retired_model_gets_advice_and_staged_cells_go_on(go_live):
    go_live(LOOPKIT_MODEL="claude-3-haiku-20240307")
    with pytest.raises(SetupError, match="Set LOOPKIT_MODEL"), loopkit.connect() as client:
        client.messages.create(**request())
    assert loopkit.simulate().messages.create(**request()).stop_reason == "tool_use"


def test_a_wrong_key_gets_advice_at_once_and_is_never_shown(tmp_path):
    with serving("--scenario", "bad_key") as url, Frontend(CONCEPTS[0], tmp_path, live=live(url)) as notebook:
        assert notebook.run("setup").startswith("Live mode")
        with pytest.raises(AssertionError, match="did not accept the key"):
            notebook.run("first")
        assert KEY not in nbformat.writes(notebook.notebook)


def test_a_notebook_runs_unchanged_in_live_mode(url, tmp_path):
    work_through(CONCEPTS[0], tmp_path, live=live(url))


@pytest.mark.parametrize("own_client", ["live", "anthropic.Anthropic()"])
def test_a_check_never_reaches_the_network(url, tmp_path, own_client):
    cells = {
        "setup": "import anthropic, loopkit\nfrom loopkit.lessons import conversations as lesson\n"
        "from loopkit.client.budget import KERNEL_BUDGET\nlive = loopkit.connect()",
        "make": f"def chat(client, history, text):\n    {own_client}.messages.create("
        "model=loopkit.MODEL, max_tokens=9, messages=[{'role': 'user', 'content': text}])",
        "check": "lesson.make.check()",
        "spent": "KERNEL_BUDGET.spent_usd, [each for each in loopkit.exchanges(live) if each.status]",
    }
    with Frontend(cells, tmp_path, live=live(url)) as notebook:
        notebook.run_all()
        assert "client of its own" in notebook.text("check")
        assert notebook.text("spent") == "(0.0, [])"


def test_a_batch_is_not_sent(go_live):
    go_live(LOOPKIT_BUDGET_USD="0")
    with loopkit.connect() as client:
        with pytest.raises(PlainError, match="cannot price /v1/messages/batches"):
            client.messages.batches.create(requests=[{"custom_id": "a", "params": request()}])
        assert loopkit.exchanges(client) == []
        assert client.messages.count_tokens(model=loopkit.MODEL, messages=request()["messages"]).input_tokens


@pytest.mark.parametrize(
    "fields",
    [
        {"speed": "fast"},
        {"fallbacks": [{"model": "claude-opus-5"}]},
        {"tools": [CODE_TOOL]},
        {"messages": [{"role": "system", "content": [ADDED_TOOL]}]},
        {"model": "claude-next", "system": "word " * 50_000},
        {"model": "claude-next", "messages": [{"role": "user", "content": [PDF]}]},
    ],
)
def test_a_feature_with_no_known_price_is_not_sent(go_live, fields):
    go_live()
    with loopkit.connect() as client:
        with pytest.raises(PlainError, match="cannot price"):
            client.beta.messages.create(**request() | fields)
        assert loopkit.exchanges(client) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"max_tokens": 20_000.0},
        {"messages": [{"role": "user", "content": [PDF]}]},
        {"messages": [{"role": "user", "content": [IMAGE, IMAGE]}]},
        {"cache_control": {"type": "ephemeral", "ttl": "1h"}},
        {"tools": [{"type": "web_search_20250305", "name": "web_search"}]},
        {
            "messages": [
                {"role": "user", "content": [{"type": "document", "source": {"type": "url", "url": "x"}}]}
            ]
        },
    ],
)
def test_the_worst_case_counts_what_makes_a_request_cost_more(go_live, fields):
    go_live(LOOPKIT_BUDGET_USD="0.02")
    plain = request() | {"system": "word " * 4000}
    with loopkit.connect() as client:
        with pytest.raises(BudgetSpent):
            client.messages.create(**plain | fields)
        client.messages.create(**plain)


def test_a_reply_from_a_us_only_account_costs_a_tenth_more():
    usage = {"input_tokens": 1_000_000, "inference_geo": "us"}
    assert cost_usd("claude-opus-5", usage) == pytest.approx(5.5)
    assert cost_usd("claude-opus-5", usage | {"iterations": [{"input_tokens": 10**6}] * 2}) == pytest.approx(
        11
    )


@pytest.mark.parametrize("scenario", ["spend_limit", "payment_required"])
def test_an_account_that_cannot_pay_gets_advice(go_live, url, scenario):
    go_live(f"{url}/scenarios/{scenario}")
    with pytest.raises(SetupError, match="credit or its spend limit"), loopkit.connect() as client:
        client.messages.create(**request())
