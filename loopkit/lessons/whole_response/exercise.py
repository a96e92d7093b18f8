from collections.abc import Mapping
from decimal import Decimal
from math import isclose
from numbers import Real
from pathlib import Path
from typing import Any

from anthropic.types import Message

from loopkit.kit import (
    DEFAULT_MODEL,
    Check,
    Exercise,
    Mistake,
    Scenario,
    Trial,
    expect,
    expect_equal,
    normal,
    quiet_end_turn,
    refusal,
    say,
)

KEYS = ["finished", "stop_reason", "cost"]


def reply_to_counting(trial: Trial, scenario: Scenario, max_tokens: int = 500) -> Message:
    question = f"Count from 1 to {trial.random.randrange(20, 40)}"
    return trial.client(scenario).messages.create(
        model=DEFAULT_MODEL, max_tokens=max_tokens, messages=[{"role": "user", "content": question}]
    )


def check_receipt(trial: Trial, response: Message, if_finished_is_wrong: str) -> None:
    # Prices with many digits, so that rounding changes the cost.
    usd_in, usd_out = (
        trial.random.randrange(1101, 4000, 10) / 1000,
        trial.random.randrange(5103, 9000, 10) / 1000,
    )
    receipt = trial.call("receipt", response, usd_in, usd_out)
    is_complete = isinstance(receipt, Mapping) and receipt.keys() >= set(KEYS)
    expect(is_complete, "Return a dict with these three keys.", expected=KEYS, got=receipt)
    expect_equal(receipt["stop_reason"], response.stop_reason, "`stop_reason` should be the response's own.")
    finished = receipt["finished"]
    expect(finished in (True, False), f"`finished` should be `True` or `False`, not `{finished!r}`.")
    expect_equal(finished, response.stop_reason == "end_turn", if_finished_is_wrong)
    check_cost(trial, receipt["cost"], response, usd_in, usd_out)


def check_cost(trial: Trial, cost: Any, response: Message, usd_in: float, usd_out: float) -> None:
    read, written = response.usage.input_tokens / 1e6, response.usage.output_tokens / 1e6
    right = read * usd_in + written * usd_out
    expect(
        isinstance(cost, Real | Decimal), "`cost` should be a number of dollars.", expected=right, got=cost
    )
    if isclose(cost, right):
        return
    known = cost_mistakes(read, written, usd_in, usd_out)
    advice = next((text for total, text in known if isclose(cost, total)), None)
    if not advice and trial.call("receipt", response, usd_in * 2, usd_out * 2)["cost"] == cost:
        advice = "Your cost does not change when the prices do. Use `usd_in` and `usd_out`."
    usage = response.usage
    raise Mistake(
        f"{advice or 'The cost is wrong.'} This reply has {usage.input_tokens} input tokens at ${usd_in} a "
        f"million, and {usage.output_tokens} output tokens at ${usd_out} a million.",
        expected=round(right, 12),
        got=cost,
    )


def cost_mistakes(read: float, written: float, usd_in: float, usd_out: float) -> list[tuple[float, str]]:
    """The total that each known mistake gives. `read` and `written` are in millions of tokens."""
    input_cost, output_cost = read * usd_in, written * usd_out
    right = input_cost + output_cost
    half_divided = "Only one of the two parts is divided by a million. Put parentheses around the sum."
    return [
        ((read + written) * usd_in, "You used the input price for the output too."),
        ((read + written) * usd_out, "You used the output price for the input too."),
        (read * usd_out + written * usd_in, "You swapped the two prices."),
        (output_cost, "The input is missing from your total."),
        (input_cost, "The output is missing from your total."),
        (read * (usd_in + usd_out), "You used `input_tokens` for both parts."),
        (written * (usd_in + usd_out), "You used `output_tokens` for both parts."),
        (input_cost * 1e6 + output_cost, half_divided),
        (input_cost + output_cost * 1e6, half_divided),
        (right * 1e6, "The prices are for a million tokens, not for one."),
        *(
            (right * 10**zeros, f"You divided by {10 ** (6 - zeros):,}. The prices are for 1,000,000 tokens.")
            for zeros in (-1, 1, 2, 3)
        ),
        *(
            (round(right, digits), "The cost is rounded. One request costs very little, so keep every digit.")
            for digits in range(9)
        ),
    ]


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
    check_receipt(trial, response, "A refusal is not finished. Only `end_turn` is.")


def other_ending(trial: Trial) -> None:
    response = reply_to_counting(trial, say("1, 2,", stop_reason="pause_turn"))
    check_receipt(trial, response, "There are more stop reasons than you have seen. Test for `end_turn`.")


make = Exercise(
    name="02-whole-response",
    needs=["receipt"],
    checks=[
        Check("A finished reply", finished_reply),
        Check("A reply that was cut off", cut_off_reply),
        Check("An empty reply", empty_reply),
        Check("A reply that ends in a refusal", refused_reply),
        Check("A reply that ends in some other way", other_ending),
    ],
    hints=[
        "All you need is in `response.stop_reason` and `response.usage`. You do not need `content`.",
        'Exactly one stop reason means finished: `"end_turn"`.',
        "Multiply each token count by its own price, add the two, and divide by 1,000,000.",
    ],
    solution=Path(__file__).with_name("solution.py"),
)
