"""What `.env` and the environment ask for."""

import math
import os
from dataclasses import dataclass, field

from anthropic import AnthropicError
from dotenv import dotenv_values, find_dotenv

from loopkit.simulator.models import DEFAULT_MODEL

REAL_API = "https://api.anthropic.com"


class Advice(BaseException):
    """An error whose message says what to do, so a notebook shows it with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


# The SDK lets its own error class through a transport without retrying or wrapping it.
class SetupError(Advice, AnthropicError):
    """A setting is missing or wrong."""


@dataclass(frozen=True)
class Settings:
    live: bool
    model: str
    budget_usd: float
    base_url: str
    key_source: str
    key: str = field(repr=False)


def read_settings() -> Settings:
    """The environment wins over the nearest `.env`, except for the key."""
    # python-dotenv honours this switch only when it loads into the environment, which would expose the key.
    path = "" if os.environ.get("PYTHON_DOTENV_DISABLED") == "1" else find_dotenv(usecwd=True)
    saved = _read_dotenv(path) if path else {}

    def setting(name: str, default: str) -> str:
        return os.environ.get(name, "").strip() or saved.get(name) or default

    mode = setting("LOOPKIT_MODE", "simulated").lower()
    if mode not in ("simulated", "live"):
        raise SetupError("LOOPKIT_MODE must be `simulated` or `live`. Correct it in .env or the environment.")
    # A capped key saved for the workbook must not lose to a work key that the shell happens to export.
    saved_key = saved.get("ANTHROPIC_API_KEY")
    return Settings(
        live=mode == "live",
        model=setting("LOOPKIT_MODEL", DEFAULT_MODEL),
        budget_usd=_dollars(setting("LOOPKIT_BUDGET_USD", "1")),
        base_url=setting("ANTHROPIC_BASE_URL", REAL_API),
        key_source=".env" if saved_key else "the environment",
        key=saved_key or setting("ANTHROPIC_API_KEY", ""),
    )


def _read_dotenv(path: str) -> dict[str, str]:
    try:
        values = dotenv_values(path, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
    return {name: value.strip() for name, value in values.items() if value}


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise SetupError("LOOPKIT_BUDGET_USD must be a number of dollars with a decimal point, such as 2.50.")
    return amount
