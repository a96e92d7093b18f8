import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from math import isclose
from pathlib import Path
from typing import Any

from anthropic import Anthropic, BadRequestError
from anthropic.types import Usage

from loopkit.kit import (
    DEFAULT_MODEL,
    Check,
    Exercise,
    Mistake,
    Trial,
    call,
    exchanges,
    expect,
    expect_equal,
    say,
    text_of,
)
from loopkit.lessons.caching.handbook import HANDBOOK
from loopkit.lessons.errors_and_retries.solution import Outcome, run_agent
from loopkit.lessons.toolbox import HANDLERS, ORDER_TOOLS

TOKENS_AFTER_THE_LAST_BLOCK = 3
LOOKUP, ANSWER = say(call("get_order", order_id="A-104")), say("It is on its way.")


def ask(
    trial: Trial,
    client: Anthropic,
    question: str,
    now: str,
    tools: Sequence[Any] = ORDER_TOOLS,
    history: Sequence[Any] = (),
) -> Outcome:
    given = deepcopy(list(tools))
    arguments = trial.call("cacheable", HANDBOOK, given, question, now)
    expect(given == list(tools), "You changed the caller's `tools`. Build a new list, as `sorted` does.")
    expect(
        isinstance(arguments, Mapping) and {"question", "tools", "system"} <= set(arguments),
        "Return a dict of keyword arguments for `run_agent`, with at least `question`, `tools` and `system`.",
    )
    request: dict[str, Any] = {"model": DEFAULT_MODEL, "max_tokens": 200, **arguments}
    try:
        return run_agent(client, handlers=HANDLERS, history=history, **request)
    except BadRequestError:
        raise Mistake(f"The API rejected the request: {exchanges(client)[-1].error}") from None
    except TypeError as error:
        raise Mistake(f"`run_agent` could not use your dict: {error}") from None


def tokens_read(usage: Usage) -> int:
    return usage.cache_read_input_tokens or 0


def cacheable_tokens(usage: Usage) -> int:
    whole = usage.input_tokens + (usage.cache_creation_input_tokens or 0) + tokens_read(usage)
    return whole - TOKENS_AFTER_THE_LAST_BLOCK


def sends_everything(trial: Trial) -> None:
    client = trial.client(then=ANSWER)
    question, now = f"Where is parcel {trial.random.randrange(9999)}?", f"14:{trial.random.randrange(10, 60)}"
    ask(trial, client, question, now)
    request = exchanges(client)[-1].request
    expect(HANDBOOK in text_of(request["system"], ""), "The request's `system` should hold all of `system`.")
    expect(question in json.dumps(request["messages"]), "The user message should hold `question`.")
    expect(now in json.dumps(request), "The model is not told the time. The request should hold `now`.")
    names = [sorted(tool["name"] for tool in tools) for tools in (request["tools"], ORDER_TOOLS)]
    expect_equal(names[0], names[1], "The request should carry every tool.")


def reads_within_a_run(trial: Trial) -> None:
    usage = ask(trial, trial.client(LOOKUP, ANSWER), "Where is order A-104?", "09:00").usage
    expect(
        tokens_read(usage[1]) >= cacheable_tokens(usage[0]),
        "Request 2 did not read all of request 1 from the cache. A top-level `cache_control` marks the end "
        "of each request.",
        expected=cacheable_tokens(usage[0]),
        got=tokens_read(usage[1]),
    )


def reads_in_a_follow_up(trial: Trial) -> None:
    client = trial.client(then=ANSWER)
    before = ask(trial, client, "Where is order A-104?", "09:00")
    later = ask(trial, client, "And order A-105?", "09:01", history=before.messages)
    expect(
        tokens_read(later.usage[0]) >= cacheable_tokens(before.usage[0]),
        "A minute later, the history was not read from the cache. The time must come after the history, so "
        "put it in the question.",
    )


def reads_in_a_new_chat(trial: Trial) -> None:
    client = trial.client(then=ANSWER)
    ask(trial, client, "Where is order A-104?", "09:00")
    expect(
        tokens_read(ask(trial, client, "Where is order B-7?", "09:01").usage[0]),
        "A new chat read nothing from the cache. No entry ends at the system prompt, so give the system "
        "prompt its own mark.",
    )


def reads_with_any_tool_order(trial: Trial) -> None:
    client = trial.client(then=ANSWER)
    ask(trial, client, "Where is order A-104?", "09:00")
    expect(
        tokens_read(ask(trial, client, "Where is order B-7?", "09:01", ORDER_TOOLS[::-1]).usage[0]),
        "The same tools came in another order, and nothing was read from the cache. Sort the tools by name.",
    )


def expect_cost(trial: Trial, counts: list[tuple[int, int | None, int | None, int]], advice: str) -> None:
    """Each reply's counts are: not cached, written, read and output."""
    usd_in, usd_out = trial.random.randrange(2, 9), trial.random.randrange(10, 50)
    factor = trial.random.choice([0.05, 0.025])
    usage = [
        Usage(
            input_tokens=plain,
            cache_creation_input_tokens=written,
            cache_read_input_tokens=read,
            output_tokens=output,
        )
        for plain, written, read, output in counts
    ]
    right = sum(
        (plain + 1.25 * (written or 0) + factor * (read or 0)) * usd_in + output * usd_out
        for plain, written, read, output in counts
    )
    attempt = trial.attempt("run_cost", usage, usd_in, usd_out, factor)
    expect(not (isinstance(attempt.error, TypeError) and "NoneType" in str(attempt.error)), advice)
    got = attempt.result()
    expect(isinstance(got, int | float), "`run_cost` should return a number.", expected=right / 1e6, got=got)
    expect(isclose(got, right / 1e6), advice, expected=right / 1e6, got=got)


def prices_each_count(trial: Trial) -> None:
    size = trial.random.randrange(5000, 9000)
    expect_cost(
        trial, [(size, 0, 0, 70)], "With no caching, the cost is wrong. Prices are per million tokens."
    )
    expect_cost(
        trial,
        [(3, size, 0, 70)],
        "A token that is written to the cache costs 1.25 times the normal input price.",
    )
    expect_cost(
        trial,
        [(3, 0, size, 70)],
        "A token that is read from the cache costs `read_factor` times the normal input price.",
    )


def prices_a_whole_run(trial: Trial) -> None:
    expect_cost(trial, [(3, 5000, 0, 70), (4, 90, 5000, 30)], "Add up the cost of every reply in `usage`.")
    expect_cost(trial, [(900, None, None, 70)], "A cache count can be `None`. Count that as 0.")


make = Exercise(
    name="caching",
    needs=["cacheable", "run_cost"],
    checks=[
        Check("The model gets the prompt, the tools, the question and the time", sends_everything),
        Check("Each request of a run reads the previous request's input from the cache", reads_within_a_run),
        Check("A later question reads the history from the cache", reads_in_a_follow_up),
        Check("A new chat reads the tools and the system prompt from the cache", reads_in_a_new_chat),
        Check("The order of the tools does not matter", reads_with_any_tool_order),
        Check("Each count has its own price", prices_each_count),
        Check("The cost includes every reply of the run", prices_a_whole_run),
    ],
    hints=[
        "You need two marks: one on the system prompt's block, and the top-level `cache_control`.",
        "Only the question is new in each run, so put the time in the question. Sort the tools by name.",
        "In `run_cost`, `each.cache_read_input_tokens or 0` turns `None` into 0.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
