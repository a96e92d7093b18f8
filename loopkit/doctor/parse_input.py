"""Parses a file, a log or Python objects into plain requests, or says why it cannot."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loopkit.simulator import Json, as_json

Entry = Json | list[Any]  # A request body, or a bare list of messages.

EXPECTED = (
    "Give a request body or a list of messages: as JSON, as JSON Lines, or as print() shows plain dicts."
)
TOO_DEEP = "It is nested too deeply to be a request."
SDK_OBJECTS = (
    "It holds printed objects, such as {name}(...), where plain dicts should be. Pass the list itself to "
    "loopkit.diagnose(messages), or save it with json.dumps(messages, default=lambda block: block.to_dict())."
)
MOST_BYTES = 64 * 1024 * 1024
TOO_LARGE = "It is over 64 MB. Give only the last few requests of the log."
SPACE = re.compile(r"\s*")


class Unreadable(ValueError):
    """The input is no request, list of messages or log. The message names the cause."""


def read(source: object) -> list[Entry]:
    """Each request in a file, a file's bytes or text, or Python objects."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    if isinstance(source, (bytes, str)) and len(source) > MOST_BYTES:
        raise Unreadable(TOO_LARGE)
    try:
        values = _parse(_decode(source)) if isinstance(source, (bytes, str)) else [source]
        return _entries(as_json(values, fallback=_request_or_error))
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except (TypeError, ValueError) as error:
        raise Unreadable(str(error)) from None


def _decode(source: bytes | str) -> str:
    try:
        return source if isinstance(source, str) else source.decode(json.detect_encoding(source))
    except UnicodeDecodeError as error:
        raise Unreadable(
            f"Byte {error.start} is not valid {error.encoding}. Save the file as UTF-8."
        ) from None


def _parse(text: str) -> list[Any]:
    text = text.rstrip()
    if not text:
        raise Unreadable(f"It is empty. {EXPECTED}")
    try:
        return _json_values(text)
    except json.JSONDecodeError as not_json:
        return _python_values(text, not_json)


def _json_values(text: str) -> list[Any]:
    values, end, decoder = [], 0, json.JSONDecoder()
    while end < len(text):
        space = SPACE.match(text, end)
        value, end = decoder.raw_decode(text, space.end() if space else end)
        values.append(value)
    return values


def _python_values(text: str, not_json: json.JSONDecodeError) -> list[Any]:
    """One value for each print(). Nothing is run: only literals are read."""
    line, column, problem = not_json.lineno, not_json.colno, not_json.msg.removesuffix(" at")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.lstrip())
        if all(isinstance(statement, ast.Expr) for statement in tree.body):
            for node in ast.walk(tree):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                    raise Unreadable(SDK_OBJECTS.format(name=node.func.id))
            return [
                ast.literal_eval(statement.value)
                for statement in tree.body
                if isinstance(statement, ast.Expr)
            ]
    except Unreadable:
        raise
    except SyntaxError as error:
        if (
            text[not_json.pos : not_json.pos + 1] == "'"
        ):  # It was meant as Python, so Python's complaint fits.
            line, column, problem = error.lineno or line, error.offset or column, error.msg
    except (ValueError, MemoryError):
        pass
    near = "".join(text.split("\n")[line - 1 : line])[max(column - 20, 0) : column + 20].strip()
    raise Unreadable(f"Line {line}, column {column}, near {near!r}, does not parse: {problem}. {EXPECTED}")


def _request_or_error(value: Any) -> Any:
    if isinstance(getattr(value, "request", None), Mapping):  # An exchange from a client's log.
        return value.request
    if value is ...:
        raise Unreadable("Part of it was left out as `...`. Print or save the whole of it.")
    raise Unreadable(f"A value of type {type(value).__name__} cannot be sent as JSON. Make it a string.")


def _entries(values: list[Any]) -> list[Entry]:
    if len(values) == 1 and isinstance(values[0], list) and values[0] and not _is_history(values[0]):
        values = values[0]  # A log, as one array.
    elif len(values) > 1 and all(map(_is_message, values)):
        values = [values]  # A history, one message a line.
    for number, value in enumerate(values, 1):
        if not (_is_request(value) or _is_history(value)):
            subject = f"Entry {number}" if len(values) > 1 else "It"
            raise Unreadable(f"{subject} is {_describe(value)}. {EXPECTED}")
    return values


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and ("role" in value or "content" in value) and "messages" not in value


def _is_history(value: Any) -> bool:
    return isinstance(value, list) and (not value or any(map(_is_message, value)))


def _is_request(value: Any) -> bool:
    return isinstance(value, dict) and ("messages" in value or {"model", "max_tokens"} <= value.keys())


def _describe(value: Any) -> str:
    if not isinstance(value, dict):
        return f"{json.dumps(value)[:40]}, which holds no messages"
    if "stop_reason" in value or value.get("type") == "error":
        return "a response, not the request that led to it"
    if _is_message(value):
        return "a single message, not a list of them"
    return f'an object with no "messages"; its keys are {json.dumps(list(value)[:8])[:200]}'
