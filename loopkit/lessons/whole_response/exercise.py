from math import isclose
from pathlib import Path
from typing import Any

from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Check,
    Exercise,
    Scenario,
    Trial,
    expect,
    expect_equal,
    normal,
    quiet_end_turn,
    refusal,
)

KEYS = ["finished", "stop_reason", "cost"]


def reply_to_counting(trial: Trial, scenario: Scenario, max_tokens: int = 500) -> Message:
    question = f"Count from 1 to {trial.random.randrange(20, 40)}"
    return trial.client(scenario).messages.create(
        model=DEFAULT_MODEL, max_tokens=max_tokens, messages=[{"role": "user", "content": question}]
    )


def check_receipt(trial: Trial, response: Message, if_finished_is_wrong: str) -> None:
    usd_in, usd_out = trial.random.randrange(11, 40) / 10, trial.random.randrange(51, 200) / 10
    receipt = trial.call("receipt", response, usd_in, usd_out)
    is_complete = isinstance(receipt, dict) and receipt.keys() >= set(KEYS)
    expect(is_complete, "Return a dict with these three keys.", expected=KEYS, got=receipt)
    expect_equal(receipt["stop_reason"], response.stop_reason, "`stop_reason` should be the response's own.")
    expect_equal(receipt["finished"], response.stop_reason == "end_turn", if_finished_is_wrong)
    check_cost(receipt["cost"], response, usd_in, usd_out)


def check_cost(cost: Any, response: Message, usd_in: float, usd_out: float) -> None:
    read, written = response.usage.input_tokens / 1e6, response.usage.output_tokens / 1e6
    right = read * usd_in + written * usd_out
    expect(isinstance(cost, int | float), "`cost` should be a number of dollars.", expected=right, got=cost)
    slips = {
        (read + written) * usd_in: "Output has its own rate; your total is too low.",
        read * usd_out + written * usd_in: "The two prices have changed places.",
        written * usd_out: "The input is billed too.",
        right * 1e6: "The prices are for a million tokens, not for one.",
    }
    advice = next((text for total, text in slips.items() if isclose(cost, total)), "The cost is off.")
    prices = f"A million tokens cost ${usd_in:.2f} in and ${usd_out:.2f} out."
    expect(isclose(cost, right), f"{advice} {prices}", expected=right, got=cost)


def finished_reply(trial: Trial) -> None:
    response = reply_to_counting(trial, normal())
    check_receipt(trial, response, "This reply stopped at `end_turn`, so it is finished.")


def cut_off_reply(trial: Trial) -> None:
    response = reply_to_counting(trial, normal(), max_tokens=trial.random.randrange(20, 40))
    check_receipt(trial, response, "This reply has text and stopped at `max_tokens`. It is not finished.")


def empty_reply(trial: Trial) -> None:
    response = reply_to_counting(trial, quiet_end_turn())
    check_receipt(trial, response, "This reply is empty, but the model did end its turn.")


def refused_reply(trial: Trial) -> None:
    response = reply_to_counting(trial, refusal("1, 2,"))
    check_receipt(trial, response, "A refusal is not finished either. Test for the one ending that is.")


make = Exercise(
    name="02-whole-response",
    needs=["receipt"],
    checks=[
        Check("A finished reply", finished_reply),
        Check("A reply that was cut off", cut_off_reply),
        Check("An empty reply", empty_reply),
        Check("A reply that ends in a refusal", refused_reply),
    ],
    hints=[
        "All you need is in `response.stop_reason` and `response.usage`. Leave `content` alone.",
        'Exactly one stop reason means finished: `"end_turn"`.',
        "Multiply each token count by its own price, add the two, and divide by 1,000,000.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
