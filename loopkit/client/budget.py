"""The most that one kernel may spend."""

import re
from dataclasses import dataclass, field
from threading import Lock

from loopkit.client.log import Exchange
from loopkit.client.settings import PlainError
from loopkit.simulator import LONG_PROMPT_TOKENS, Json, Model, cost_usd, find_model, tool_type

HIDDEN_PROMPT_TOKENS = 1000
BYTES_PER_TOKEN = 2  # Low on purpose: prose runs at about four.
MOST_SEARCHES = 10  # The API then pauses the turn.
TOKENS_PER_SEARCH = 45_000  # One recorded turn of ten searches read 401,468.
TOKENS_PER_EXPANDED_PART = 5000
# Parts that count for more tokens than their bytes suggest, and parts whose size the body does not show.
EXPANDED_PART = re.compile(rb'"type": ?"(image"|bash_2|text_editor_2|memory_2|computer_)')
UNSIZED_PART = re.compile(rb'"type": ?"(url|file)"|"media_type": ?"application/pdf"')
FREE_ROUTES = ("/count_tokens", "/cancel")
PRICED_TOOLS = ("web_search", "bash", "text_editor", "memory", "computer")
USUAL_VALUES = {"speed": "standard", "inference_geo": "global", "fallbacks": [], "mcp_servers": []}


# Not an Exception, so that a retry loop around `except Exception` ends too.
class BudgetSpent(PlainError):
    """The next request could take the kernel past its budget."""


class Unpriced(PlainError):
    def __init__(self, part: str) -> None:
        advice = "Use your own anthropic.Anthropic() for it, which has no budget."
        super().__init__(f"The budget cannot price {part}, so the request was not sent. {advice}")


def check_route(method: str, path: str) -> None:
    if method == "POST" and not path.endswith(("/v1/messages", *FREE_ROUTES)):
        raise Unpriced(path)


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
    request, body, max_tokens = exchange.request, exchange.sent, exchange.request.get("max_tokens")
    if not isinstance(max_tokens, int | float):
        return 0.0  # Counting tokens is free, and so is the 400 for a missing limit.
    for setting, usual in USUAL_VALUES.items():
        if request.get(setting) not in (None, usual):
            raise Unpriced(f"`{setting}`")
    if re.search(rb'"type": ?"tool_definition"', body):
        raise Unpriced("a tool that is defined inside a message")
    name, searches = str(request.get("model")), _most_searches(request)
    model = find_model(name)
    tokens = HIDDEN_PROMPT_TOKENS + len(body) // BYTES_PER_TOKEN
    tokens += TOKENS_PER_EXPANDED_PART * len(EXPANDED_PART.findall(body))
    if UNSIZED_PART.search(body) or request.get("thread") not in (None, {"type": "create"}):
        tokens = (model or Model(name)).context_window
    tokens = tokens * (1 + searches) + searches * TOKENS_PER_SEARCH  # Each search reads the prompt again.
    if not model and tokens > LONG_PROMPT_TOKENS:  # Some models charge several times more from there on.
        raise Unpriced(f"a prompt that may pass {LONG_PROMPT_TOKENS:,} tokens on the unknown model {name}")
    usage: Json = {"output_tokens": max(max_tokens, 0), "server_tool_use": {"web_search_requests": searches}}
    usage["inference_geo"] = request.get("inference_geo") or "us"  # The account's default may be the US.
    usage["cache_creation_input_tokens" if b'"cache_control"' in body else "input_tokens"] = tokens
    if b'"cache_control"' in body and b'"1h"' in body:
        usage["cache_creation"] = {"ephemeral_1h_input_tokens": tokens}
    may_compact = "compact" in str(request.get("context_management"))
    return cost_usd(name, usage) * (2 if may_compact else 1)


def _most_searches(request: Json) -> int:
    """Raises Unpriced for any other tool that runs on the server."""
    tools, searches = request.get("tools"), 0
    for tool in tools if isinstance(tools, list) else ():
        kind = tool_type(tool)
        if re.search(r"_\d{8}$|^tool_search", kind) and not kind.startswith(PRICED_TOOLS):
            raise Unpriced(f"the `{kind}` tool")
        if kind.startswith("web_search"):
            searches = tool["max_uses"] if tool.get("max_uses") in range(1, MOST_SEARCHES) else MOST_SEARCHES
    return searches


KERNEL_BUDGET = Budget()
