"""The most that one kernel may spend."""

from dataclasses import dataclass, field
from threading import Lock

from loopkit.client.log import Exchange
from loopkit.client.settings import PlainError
from loopkit.simulator import cost_usd

HIDDEN_PROMPT_TOKENS = 1000
BYTES_PER_TOKEN = 2  # Low on purpose: prose runs at about four.


# Not an Exception, so that a retry loop around `except Exception` ends too.
class BudgetSpent(PlainError):
    """The next request could take the kernel past its budget."""


@dataclass
class Budget:
    """Reserves a request's highest possible cost before it is sent, so requests in flight count too."""

    limit_usd: float = 0.0
    spent_usd: float = 0.0
    _lock: Lock = field(default_factory=Lock)

    def reserve(self, exchange: Exchange) -> float:
        worst = _worst_case(exchange)
        with self._lock:
            if self.spent_usd + worst > self.limit_usd:
                raise BudgetSpent(
                    f"This kernel has spent ${self.spent_usd:.4f} of its ${self.limit_usd:g} budget, and the "
                    f"next request could cost ${worst:.4f}, so it was not sent. If a loop ran away, fix it "
                    "first. Then restart the kernel, or raise LOOPKIT_BUDGET_USD in .env and run the first "
                    "cell again."
                )
            self.spent_usd += worst
        return worst

    def settle(self, reserved: float, actual: float) -> None:
        with self._lock:
            self.spent_usd += actual - reserved


def _worst_case(exchange: Exchange) -> float:
    max_tokens = exchange.request.get("max_tokens")
    if not isinstance(max_tokens, int):
        return 0.0  # Counting tokens is free, and so is the 400 for a missing limit.
    usage = {
        "input_tokens": HIDDEN_PROMPT_TOKENS + len(exchange.sent) // BYTES_PER_TOKEN,
        "output_tokens": max(max_tokens, 0),
    }
    return cost_usd(str(exchange.request.get("model")), usage)


KERNEL_BUDGET = Budget()
