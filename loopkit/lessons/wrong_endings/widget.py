from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from textwrap import shorten

from loopkit.kit import (
    DEFAULT_MODEL,
    Exchange,
    Scenario,
    View,
    badge,
    blocks_of,
    call,
    choice,
    exchanges,
    explore,
    note,
    say,
    simulate,
    stack,
    table,
    text_of,
)
from loopkit.lessons.the_loop.solution import UnknownStop, run_agent
from loopkit.lessons.toolbox import HANDLERS, ORDER_TOOLS


@dataclass(frozen=True)
class Run:
    question: str
    staged: tuple[Scenario, ...] = ()
    max_tokens: int = 500
    is_answered: bool = True  # whether its last reply is a whole answer


WHO, LOOKUP = "Who placed order A-104?", call("get_order", order_id="A-104")
ANSWER = say("Customer C-48 placed it. DONE")
RUNS = {
    "A simple demo": Run(WHO, (say(LOOKUP), ANSWER)),
    "A greeting": Run("Hello"),
    "Text before the call": Run(WHO, (say("I will look that up.", LOOKUP), ANSWER)),
    "DONE said early": Run(WHO, (say("Reading is DONE. Now the lookup.", LOOKUP), ANSWER)),
    "Three lookups": Run("When does the depot for order A-104 close?"),
    "A cut-off answer": Run("Count from 1 to 40", max_tokens=30, is_answered=False),
}


def finish_if(condition: object) -> str:
    return "finish" if condition else "continue"


def by_stop_reason(reply: Exchange, _: int) -> str:
    return {"end_turn": "finish", "tool_use": "continue"}.get(reply.stop_reason or "", "raise")


RULES: dict[str, Callable[[Exchange, int], str]] = {
    "Says DONE": lambda reply, _: finish_if("DONE" in text_of(reply.response["content"])),
    "Has text": lambda reply, _: finish_if(blocks_of(reply.response, "text")),
    "Is reply 2": lambda _, number: finish_if(number == 2),
    "Has no calls": lambda reply, _: finish_if(not blocks_of(reply.response, "tool_use")),
    "Stop reason": by_stop_reason,
}


@dataclass(frozen=True)
class Verdict:
    label: str
    is_right: bool
    story: str


FINISHES = Verdict("finishes", True, "stops at the right reply, and returns the answer.")
REPORTS = Verdict("reports it", True, "raises, so the caller knows that there is no whole answer.")
TOO_EARLY = Verdict("too early", False, "returns while the model is still waiting for a tool.")
HALF = Verdict("half an answer", False, "returns a cut-off reply as if it were whole.")
MISSES = Verdict("misses the end", False, "does not notice that the last reply below ended the run.")


@cache
def replies_of(run: str) -> list[Exchange]:
    """The whole run. A rule only decides where in it to stop, so all rules can share it."""
    plan = RUNS[run]
    client = simulate(*plan.staged)
    with suppress(UnknownStop):
        run_agent(
            client, plan.question, ORDER_TOOLS, HANDLERS, model=DEFAULT_MODEL, max_tokens=plan.max_tokens
        )
    return exchanges(client)


def judge(rule: str, run: str) -> tuple[Verdict, list[Exchange]]:
    replies = replies_of(run)
    for number, reply in enumerate(replies, start=1):
        action = RULES[rule](reply, number)
        if action == "continue":
            continue
        if number < len(replies):
            return TOO_EARLY, replies[:number]
        if RUNS[run].is_answered:
            return FINISHES if action == "finish" else MISSES, replies
        return HALF if action == "finish" else REPORTS, replies
    return MISSES, replies


def square(rule: str, run: str) -> View:
    verdict, _ = judge(rule, run)
    return badge(verdict.label, "good" if verdict.is_right else "bad")


def reply_row(number: int, reply: Exchange) -> list[object]:
    calls = ", ".join(block["name"] for block in blocks_of(reply.response, "tool_use"))
    return [f"Reply {number}", shorten(text_of(reply.response["content"]), 60), calls, reply.stop_reason]


def rules_against_runs(rule: str, run: str) -> View:
    verdict, seen = judge(rule, run)
    rows = [[name, *(square(each, name) for each in RULES)] for name in RUNS]
    scores = [f"{sum(judge(each, name)[0].is_right for name in RUNS)} of {len(RUNS)}" for each in RULES]
    return stack(
        table(["Run", *RULES], [*rows, ["Right", *scores]], marked=[list(RUNS).index(run)]),
        note(f"{run}: the rule “{rule}” {verdict.story}", "good" if verdict.is_right else "bad"),
        table(["Simulated", "Text", "Calls", "Stop reason"], map(reply_row, count(1), seen)),
    )


def investigate() -> None:
    explore(rules_against_runs, rule=choice("Rule", list(RULES)), run=choice("Run", list(RUNS)))
