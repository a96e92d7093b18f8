"""What `.env` and the environment ask for."""

import io
import math
import os
import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from anthropic import AnthropicError
from dotenv import find_dotenv
from dotenv.parser import parse_stream

from loopkit.simulator import DEFAULT_MODEL

REAL_API = "https://api.anthropic.com"
NAMES = ("LOOPKIT_MODE", "LOOPKIT_MODEL", "LOOPKIT_BUDGET_USD")
KEY_NAME = "ANTHROPIC_API_KEY"
LIKE_A_KEY_LINE = re.compile(r"(?i)(anth?rop|claude).*(key|token)|sk-ant-|^\W*sk-")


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
    file: str
    key_source: str
    key: str = field(repr=False)


def read_settings() -> Settings:
    """The environment wins over the nearest `.env`, except for the key."""
    # python-dotenv honours this switch only when it loads into the environment, which would expose the key.
    path = "" if os.environ.get("PYTHON_DOTENV_DISABLED") == "1" else find_dotenv(usecwd=True)
    saved, misplaced_key = _read_dotenv(path) if path else ({}, 0)

    def setting(name: str, default: str) -> str:
        value = os.environ.get(name, "").strip() or saved.get(name) or default
        if re.search(r"sk-ant-|^sk-", value):  # These values are printed.
            raise SetupError(f"{name} holds a key. Move the key to {KEY_NAME} in .env.")
        return value

    mode = setting("LOOPKIT_MODE", "simulated").lower()
    if mode not in ("simulated", "live"):
        raise SetupError("LOOPKIT_MODE must be `simulated` or `live`. Correct it in .env or the environment.")
    # A capped key saved for the workbook must not lose to a work key that the shell happens to export.
    saved_key, model = saved.get(KEY_NAME), setting("LOOPKIT_MODEL", DEFAULT_MODEL)
    if mode == "live" and misplaced_key and not saved_key:
        raise SetupError(f"{path}, line {misplaced_key}: write the key on one line, as {KEY_NAME}=your-key.")
    for name in (*saved, *os.environ) if mode == "live" else ():
        if name not in NAMES and get_close_matches(name.upper(), ["LOOPKIT_BUDGET_USD"], cutoff=0.85):
            raise SetupError(f"{name} is not a setting. The budget is LOOPKIT_BUDGET_USD.")
    return Settings(
        live=mode == "live",
        model=model,
        budget_usd=_dollars(setting("LOOPKIT_BUDGET_USD", "1")),
        base_url=setting("ANTHROPIC_BASE_URL", REAL_API),
        file=path,
        key_source=".env" if saved_key else "the environment",
        key=saved_key or os.environ.get(KEY_NAME, "").strip(),
    )


def _read_dotenv(path: str) -> tuple[dict[str, str], int]:
    """The values, and the number of a line that looks like a misplaced key, or 0.

    A line that is skipped in silence could be the budget, so a broken or misspelt one is an error.
    """
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text:
        raise SetupError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.")
    values, misplaced_key = {}, 0
    for line in parse_stream(io.StringIO(text)):
        name, value, typed = line.key or "", (line.value or "").strip(), line.original.string
        number = line.original.line + typed[: -len(typed.lstrip())].count("\n")  # After any blank lines.
        if line.value is None and re.search("(?i)LOOPKIT_|ANTHROPIC_", typed if line.error else name):
            raise SetupError(f"{path}, line {number}: write NAME=value, and close any quote.")
        if "LOOPKIT_" in name.upper() and name not in NAMES:
            raise SetupError(f"{path}: {name} is not a setting. The settings are {', '.join(NAMES)}.")
        if name != KEY_NAME and LIKE_A_KEY_LINE.search(typed if line.error else f"{name}\n{value}"):
            misplaced_key = number
        if value:
            values[name] = value
    return values, misplaced_key


def _dollars(text: str) -> float:
    try:
        amount = float(text.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise SetupError("LOOPKIT_BUDGET_USD must be a number of dollars with a decimal point, such as 2.50.")
    return amount
