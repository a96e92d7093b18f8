"""What `.env` and the environment ask for."""

import io
import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from anthropic import AnthropicError
from dotenv import find_dotenv
from dotenv.parser import parse_stream

from loopkit.simulator import DEFAULT_MODEL

REAL_API = "https://api.anthropic.com"
NAMES = ("LOOPKIT_MODE", "LOOPKIT_MODEL", "LOOPKIT_BUDGET_USD")


class PlainError(BaseException):
    """An error whose message says what to do, so a notebook shows it with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


# The SDK lets its own error class through a transport without retrying or wrapping it.
class SetupError(PlainError, AnthropicError):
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
    """A line that is skipped in silence could be the budget, so a broken or misspelt one is an error."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise SetupError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.")
    values = {}
    for line in parse_stream(io.StringIO(text)):
        name = line.key or ""
        is_ours = re.search("(?i)LOOPKIT_|ANTHROPIC_", line.original.string if line.error else name)
        if is_ours and line.value is None:
            raise SetupError(f"{path}, line {line.original.line}: write NAME=value, and close any quote.")
        if "LOOPKIT_" in name.upper() and name not in NAMES:
            raise SetupError(f"{path}: {name} is not a setting. The settings are {', '.join(NAMES)}.")
        values[name] = (line.value or "").strip()
    return values


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise SetupError("LOOPKIT_BUDGET_USD must be a number of dollars with a decimal point, such as 2.50.")
    return amount
