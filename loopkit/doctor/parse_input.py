"""Picks the requests and their responses out of a file, a log or Python objects."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from loopkit.doctor.printed_values import TOO_DEEP, Unreadable, values_in
from loopkit.simulator import Json, as_json

MOST_BYTES = 64 * 1024 * 1024
TOO_LARGE = "It is over 64 MB. Give only the last few requests of the log."
EXPECTED = "Give a request, a list of messages, or a log that holds them as JSON or as print() shows them."
SHORTENED = "Part of it was left out, as `...` or an object's name. Print or save the whole of it."
# Arguments of `create()` that are not part of the body.
SDK_OPTIONS = ("timeout", "betas", "extra_headers", "extra_query", "extra_body")
SDK_DEFAULTS = ("Omit", "NotGiven")
RESPONSE_KEYS = ("response", "resp", "reply", "result", "completion", "output", "error")


@dataclass
class Entry:
    request: Json
    response: Json | None = None  # None where the input does not show it

    @property
    def is_bare(self) -> bool:
        """Only the messages were saved, and not the request around them."""
        return self.request.keys().isdisjoint(("model", "max_tokens"))


def read(source: object) -> list[Entry]:
    """Each request in a file, a file's bytes or text, or Python objects."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    if isinstance(source, bytes | str) and len(source) > MOST_BYTES:
        raise Unreadable(TOO_LARGE)
    try:
        text = source.decode(json.detect_encoding(source)) if isinstance(source, bytes) else source
        if isinstance(text, str) and not text.strip():
            raise Unreadable(f"It is empty. {EXPECTED}")
        entries = _entries(text)
        return [Entry(as_json(_body(entry.request), _cannot_send), entry.response) for entry in entries]
    except UnicodeDecodeError as error:
        problem = f"Byte {error.start} is not valid {error.encoding}."
        raise Unreadable(f"{problem} Save the file as UTF-8.") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except (TypeError, ValueError) as error:
        raise Unreadable(str(error)) from None


def _entries(source: Any) -> list[Entry]:
    values = list(values_in(source)) if isinstance(source, str) else [source]
    entries: list[Entry] = []
    turns: list[Json] = []
    for found in _search_each(values):
        if "messages" in found:
            entries.append(Entry(found))
        elif entries and _is_response(found):
            entries[-1].response = as_json(found, repr)
        elif "role" in found:
            turns.append({"role": "assistant", "content": found["content"]} if _is_response(found) else found)
    if entries:
        return [entry for entry, later in pairwise(entries) if not _is_snapshot(entry, later)] + entries[-1:]
    if len(turns) > 1:
        return [Entry({"messages": turns})]  # A history, one message a line.
    match values:
        case [{"messages": _} | {"model": _, "max_tokens": _} as malformed]:
            return [Entry(dict(malformed))]
        case [[] | [{"content": _}, *_] as malformed] if not turns:
            return [Entry({"messages": malformed})]
    start = source.strip()[:60] if isinstance(source, str) else source
    holds = "only a single message or a response" if turns else f"no messages, and starts with {start!r:.80}"
    raise Unreadable(f"It holds {holds}. {EXPECTED}")


def _search_each(values: Iterable[Any]) -> Iterator[Json]:
    return chain.from_iterable(map(_search, values))


def _search(value: Any) -> Iterator[Json]:
    """Each request, response or lone message, however deep a logger has put it."""
    if isinstance(getattr(value, "request", None), Mapping):  # An exchange from a client's log.
        yield from (value.request, getattr(value, "response", None) or {"type": "error"})
    elif hasattr(value, "model_dump"):
        yield from _search(as_json(value))
    elif isinstance(value, str):
        yield from _search_each(values_in(value)) if "role" in value else ()
    elif isinstance(value, Mapping):
        if _is_history(value.get("messages")) or {"model", "max_tokens", "messages"} <= value.keys():
            yield {key: part for key, part in value.items() if key not in RESPONSE_KEYS}
            yield from _search_each(map(value.get, RESPONSE_KEYS))
        elif _is_response(value) or {"role", "content"} <= value.keys():
            yield dict(value)
        elif "count_tokens" not in str(value.get("url")):
            parts = [list(_search(part)) for part in value.values()]
            yield from chain(*sorted(parts, key=lambda found: all(map(_is_response, found))))
    elif isinstance(value, Iterable) and not isinstance(value, bytes):
        items = list(value)
        yield from [{"messages": items}] if _is_history(items) else _search_each(items)


def _is_history(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(
        isinstance(item, Mapping) and "role" in item and not _is_response(item) for item in value
    )


def _is_response(value: Mapping[str, Any]) -> bool:
    return {"stop_reason", "content"} <= value.keys() or value.get("type") == "error"


def _is_snapshot(entry: Entry, later: Entry) -> bool:
    """A list that was printed after the reply was appended, and before its results, was never sent."""
    messages, longer = entry.request["messages"], later.request["messages"]
    match messages:
        case [*_, {"role": "assistant"}] if entry.is_bare and _is_history(longer):
            return bool(longer[: len(messages)] == messages)
    return False


def _body(arguments: Json) -> Json:
    given = {key: value for key, value in arguments.items() if type(value).__name__ not in SDK_DEFAULTS}
    body = {key: value for key, value in given.items() if key not in SDK_OPTIONS}
    return body | dict(given.get("extra_body") or {})


def _cannot_send(value: Any) -> Any:
    if value is ...:
        raise Unreadable(SHORTENED)
    raise Unreadable(f"A value of type {type(value).__name__} cannot be sent as JSON. Make it a string.")
