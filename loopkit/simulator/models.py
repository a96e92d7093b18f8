"""The models that the API serves: their limits, prices and quirks."""

from dataclasses import dataclass, replace

from loopkit.simulator.wire import Json

DEFAULT_MODEL = "claude-haiku-4-5"

USD_PER_SEARCH = 0.01
CACHE_WRITE_5M, CACHE_WRITE_1H = 1.25, 2.0  # Multiples of the input price.
US_ONLY_PRICE_FACTOR = 1.1
LONG_PROMPT_TOKENS = 100_000
HIGHEST_USD_IN, HIGHEST_USD_OUT = 10.0, 50.0
EFFORTS = ("low", "medium", "high", "max", "xhigh")


@dataclass(frozen=True)
class Model:
    """The defaults describe the newest models, at the highest price."""

    id: str
    usd_in: float = HIGHEST_USD_IN
    usd_out: float = HIGHEST_USD_OUT
    cache_read: float = 0.1  # A multiple of the input price.
    cache_minimum: int = 512
    long_prompt_price_factor: float = 1
    context_window: int = 1_000_000
    max_output: int = 128_000
    prefill: bool = False
    forced_tools: bool = False
    system_role: bool = True
    standard_keywords_only: bool = False
    efforts: tuple[str, ...] = EFFORTS
    thinking_kinds: tuple[str, ...] = ("adaptive",)
    needs_thinking_at: tuple[str, ...] = ()  # The efforts at which it cannot be turned off.
    thinks_by_default: bool = True
    hides_thinking: bool = True
    binds_thinking: bool = True

    def thinks(self, request: Json) -> bool:
        setting = request.get("thinking")
        return setting["type"] in ("enabled", "adaptive") if setting else self.thinks_by_default


_V5 = Model("", forced_tools=True, thinking_kinds=("adaptive", "disabled"), binds_thinking=False)
_V4_7 = replace(_V5, usd_in=5, usd_out=25, thinks_by_default=False, system_role=False, cache_minimum=2048)
_V4_6 = replace(_V4_7, hides_thinking=False, cache_minimum=4096, efforts=EFFORTS[:4])
_V4_6 = replace(_V4_6, thinking_kinds=("enabled", "adaptive", "disabled"))
_V4_5 = replace(_V4_6, thinking_kinds=("enabled", "disabled"), prefill=True)
_V4_5 = replace(_V4_5, context_window=200_000, max_output=64_000)
_HAIKU_5_5 = replace(_V5, usd_in=0.1, usd_out=0.5, long_prompt_price_factor=5, binds_thinking=True)

MODELS = (
    replace(_V4_5, id="claude-haiku-4-5-20251001", usd_in=1, usd_out=5, efforts=()),
    replace(_V4_5, id="claude-opus-4-5-20251101", efforts=EFFORTS[:3]),
    replace(_V4_6, id="claude-sonnet-4-6", usd_in=3, usd_out=15, cache_minimum=1024),
    replace(_V4_6, id="claude-opus-4-6"),
    replace(_V4_7, id="claude-opus-4-7"),
    replace(_V4_7, id="claude-opus-4-8", system_role=True, cache_minimum=1024),
    replace(_V5, id="claude-sonnet-5", usd_in=2, usd_out=10, cache_minimum=1024),
    replace(_V5, id="claude-opus-5", usd_in=5, usd_out=25, needs_thinking_at=EFFORTS[3:]),
    replace(_HAIKU_5_5, id="claude-haiku-5-5", needs_thinking_at=EFFORTS[3:]),
    Model("claude-sonnet-5-5", 2, 10, 0.05, thinking_kinds=("adaptive", "between_tools")),
    Model("claude-opus-5-5", 4, 20, 0.05),
    # The cache figures of the 5.6 models are not confirmed: they are those of 5.5.
    Model("claude-sonnet-5-6", 2, 10, 0.05, standard_keywords_only=True),
    Model("claude-opus-5-6", 4, 20, 0.05, standard_keywords_only=True),
    *(Model(f"claude-{name}-5", forced_tools=True, binds_thinking=False) for name in ("fable", "mythos")),
    *(Model(f"claude-{name}-5-1", 10, 50, 0.025) for name in ("fable", "mythos")),
    *(Model(f"claude-{name}-5-2", 8, 40, 0.025) for name in ("fable", "mythos")),
)

# An alias is the id without its date.
_BY_NAME = {name: model for model in MODELS for name in (model.id, model.id.partition("-20")[0])}


def find_model(name: str) -> Model | None:
    """The model with this id or alias; None if it is unknown or retired."""
    return _BY_NAME.get(name)


def cost_usd(model_name: str, usage: Json) -> float:
    """What one reply cost. An unknown model gets the highest known price."""
    searches = (usage.get("server_tool_use") or {}).get("web_search_requests") or 0
    steps = usage.get("iterations") or [usage]  # The top-level counts leave out compaction and advisors.
    tokens_usd = sum(_tokens_usd(step.get("model") or model_name, step) for step in steps)
    region_factor = US_ONLY_PRICE_FACTOR if usage.get("inference_geo") == "us" else 1
    return tokens_usd * region_factor + searches * USD_PER_SEARCH


def _tokens_usd(model_name: str, usage: Json) -> float:
    model = find_model(model_name) or Model(model_name)
    fresh = usage.get("input_tokens") or 0
    read = usage.get("cache_read_input_tokens") or 0
    written = usage.get("cache_creation_input_tokens") or 0
    written_1h = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
    writes = (written - written_1h) * CACHE_WRITE_5M + written_1h * CACHE_WRITE_1H
    prompt = fresh + read * model.cache_read + writes
    factor = model.long_prompt_price_factor if fresh + read + written > LONG_PROMPT_TOKENS else 1
    return factor * (prompt * model.usd_in + (usage.get("output_tokens") or 0) * model.usd_out) / 1e6
