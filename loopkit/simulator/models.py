"""The models that the API serves: their limits, prices and quirks."""

from dataclasses import dataclass, replace

from loopkit.simulator.wire import Json

DEFAULT_MODEL = "claude-haiku-4-5"

USD_PER_SEARCH = 0.01
CACHE_READ, CACHE_WRITE_5M, CACHE_WRITE_1H = 0.1, 1.25, 2.0  # Multiples of the input price.
LONG_PROMPT_TOKENS = 100_000
DEAREST_USD_IN, DEAREST_USD_OUT = 10.0, 50.0


@dataclass(frozen=True)
class Model:
    """The defaults describe the newest models; a price that is not published is the dearest one."""

    id: str
    usd_in: float = DEAREST_USD_IN
    usd_out: float = DEAREST_USD_OUT
    context_window: int = 1_000_000
    max_output: int = 128_000
    prefill: bool = False
    forced_tools: bool = True
    thinking_kinds: tuple[str, ...] = ("adaptive", "disabled")
    thinks_by_default: bool = False
    system_role: bool = True
    long_prompt_price_factor: float = 1


_GENERATION_4_5 = Model(
    "",
    context_window=200_000,
    max_output=64_000,
    prefill=True,
    thinking_kinds=("enabled", "disabled"),
    system_role=False,
)
_GENERATION_4_6 = Model("", thinking_kinds=("enabled", "adaptive", "disabled"), system_role=False)
_ALWAYS_THINKING = Model("", forced_tools=False, thinking_kinds=("adaptive",), thinks_by_default=True)

MODELS = (
    replace(_GENERATION_4_5, id="claude-haiku-4-5-20251001", usd_in=1, usd_out=5),
    replace(_GENERATION_4_5, id="claude-opus-4-5-20251101", usd_in=5, usd_out=25),
    replace(_GENERATION_4_6, id="claude-sonnet-4-6", usd_in=3, usd_out=15),
    replace(_GENERATION_4_6, id="claude-opus-4-6", usd_in=5, usd_out=25),
    Model("claude-opus-4-7", 5, 25, system_role=False),
    Model("claude-opus-4-8", 5, 25),
    Model("claude-sonnet-5", 2, 10),
    Model("claude-opus-5", 5, 25),
    Model("claude-haiku-5-5", 0.1, 0.5, thinks_by_default=True, long_prompt_price_factor=5),
    Model("claude-sonnet-5-5", 2, 10, forced_tools=False, thinking_kinds=("adaptive", "between_tools")),
    replace(_ALWAYS_THINKING, id="claude-opus-5-5", usd_in=4, usd_out=20),
    replace(_ALWAYS_THINKING, id="claude-fable-5", forced_tools=True),
    replace(_ALWAYS_THINKING, id="claude-fable-5-1", usd_in=10, usd_out=50),
    replace(_ALWAYS_THINKING, id="claude-fable-5-2", usd_in=8, usd_out=40),
    # The SDK lists these, but no limits or prices are published, so they get the lenient defaults.
    *(
        Model(f"claude-{name}", thinking_kinds=("adaptive", "between_tools", "disabled"))
        for name in ("sonnet-5-6", "opus-5-6", "mythos-5", "mythos-5-1", "mythos-5-2")
    ),
)

_BY_NAME = {model.id: model for model in MODELS}
_BY_NAME["claude-haiku-4-5"] = _BY_NAME["claude-haiku-4-5-20251001"]
_BY_NAME["claude-opus-4-5"] = _BY_NAME["claude-opus-4-5-20251101"]


def find_model(name: str) -> Model | None:
    """The model with this id or alias; None if it is unknown or retired."""
    return _BY_NAME.get(name)


def cost_usd(model_name: str, usage: Json) -> float:
    """What one reply cost. An unknown model gets the dearest price, so a budget errs on the safe side."""
    model = find_model(model_name) or Model(model_name)
    fresh = usage.get("input_tokens") or 0
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    written_1h = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    searches = (usage.get("server_tool_use") or {}).get("web_search_requests") or 0

    prompt = fresh + read * CACHE_READ + (written - written_1h) * CACHE_WRITE_5M + written_1h * CACHE_WRITE_1H
    tokens_usd = (prompt * model.usd_in + (usage.get("output_tokens") or 0) * model.usd_out) / 1e6
    factor = model.long_prompt_price_factor if fresh + read + written > LONG_PROMPT_TOKENS else 1
    return tokens_usd * factor + searches * USD_PER_SEARCH
