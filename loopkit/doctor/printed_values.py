"""Finds the lists and dicts in any text, whether JSON, Python or Node printed them. Nothing is executed."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

MOST_DEPTH = 200
TOO_DEEP = "It is nested too deeply to be a request."
RETRY_LINE = "Retrying due to"  # All that the SDK's debug log says about a failed response.

STRING = r"""(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\\n]*(?:\\.[^`\\\n]*)*`)"""
COLOUR = re.compile(r"\x1b\[[\d;]*m")
START = re.compile(rf"[\[{{]|\b[A-Za-z_]\w*\(|{RETRY_LINE}")
TOKEN = re.compile(
    rf"""\s*(?:(?P<separator>[,:=])\s*)?(?:
        (?P<string>{STRING})(?P<continued>(?:(?:\ \+)?\r?\n\s*{STRING})+)?  # a string split over lines
        | (?P<close>[\]}})]) | (?P<open>[\[{{]|[\w.]*\()
        | (?P<number>-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)
        | (?P<key>\w+)(?=\s*[:=]) | (?P<word>[\w.]+|<[^<>\n]*>+)
    )""",
    re.VERBOSE,
)
CLOSER = {"[": "]", "{": "}", "(": ")"}
WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}
NOT_SENT = re.compile(r"NOT_GIVEN|undefined|<[\w.]*Omit ")
SDK_OBJECT = re.compile(r"\w*(?:Block|Message)\(\w+=")
CONVERSATION = re.compile(r"""["'](?:role|model|messages)["']\s*:|\b(?:role|messages) ?[:=] ?["'\[]""")


class Unreadable(ValueError):
    """The input is no request, list of messages or log. The message names the cause."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [f"Unreadable: {self}"]


@dataclass(slots=True)
class Bracket:
    """A list, dict or call that has been opened and not yet closed."""

    opener: str
    items: list[Any] = field(default_factory=list)
    pairs: dict[Any, Any] = field(default_factory=dict)
    key: str | int | None = None  # waits for its value

    def accepts(self, separator: str | None) -> bool:
        if separator not in (":", "="):
            return separator == "," or not (self.items or self.pairs)
        if self.opener == "[" or not self.items or not isinstance(self.items[-1], str | int):
            return False
        self.key = self.items.pop()
        return True

    def add(self, value: Any, is_sent: bool) -> None:
        if self.key is None:
            self.items.append(value)
        elif is_sent:
            self.pairs[self.key] = value
        self.key = None

    def value(self) -> Any:
        """`Name(key=value)` is an SDK object, which prints the fields that it does not send as None."""
        if self.opener == "(" and len(self.items) == 1:
            return self.items[0]
        if self.opener[-1] == "(" and self.pairs:
            self.pairs.pop("parsed_output", None)
            return {key: value for key, value in self.pairs.items() if value is not None}
        return self.pairs if self.opener == "{" and not self.items else self.items


def values_in(text: str) -> Iterator[Any]:
    """Each outermost value, with `...` for a part that was not printed. A broken conversation is an error."""
    text, position = COLOUR.sub("", text), 0
    while start := START.search(text, position):
        if start[0] == RETRY_LINE:
            value, position = {"type": "error"}, start.end()
        else:
            value, position = _read_value(text, start.start())
        if value is not None:
            yield value


def _read_value(text: str, start: int) -> tuple[Any, int]:
    """The value that opens at `start` and its end. For ordinary text, None and where to search on."""
    stack: list[Bracket] = []
    position, is_source_code = start, False
    while token := TOKEN.match(text, position):
        kind, separator = token.lastgroup or "", token["separator"]
        written, top = token[kind], stack[-1] if stack else None
        if kind == "close":
            if not top or written != CLOSER[top.opener[-1]] or separator not in (None, ","):
                break
        elif top and not top.accepts(separator):
            break
        position = token.end()
        if kind == "open":
            stack.append(Bracket(written))
            if len(stack) > MOST_DEPTH:
                raise Unreadable(TOO_DEEP)
            continue
        try:
            value = stack.pop().value() if kind == "close" else _scalar(token, stack[-1])
        except (ValueError, SyntaxError):
            break
        if not stack:
            return None if is_source_code else value, position
        # A traceback quotes `create(messages=messages)`, which is not data.
        is_source_code |= value is ... and written.isidentifier() and stack[0].opener[-1] == "("
        stack[-1].add(value, is_sent=kind != "word" or not NOT_SENT.match(written))
    if not is_source_code and CONVERSATION.search(text, start, position + len(" : ")):
        line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        near = " ".join(text[max(position - 20, 0) : position + 20].split())
        raise Unreadable(f"Line {line}, column {column}, near {near!r}, is cut short, wrapped or not data.")
    return None, max(position, start + 1)


def _scalar(token: re.Match[str], bracket: Bracket) -> Any:
    if token["string"]:
        text = _unquote(token["string"])
        if token["continued"]:
            text += "".join(map(_unquote, re.findall(STRING, token["continued"])))
        # `json.dumps(messages, default=str)` saves each SDK object as a string.
        is_object = bracket.opener == "[" and SDK_OBJECT.match(text)
        return next(values_in(text), text) if is_object else text
    return json.loads(token["number"]) if token["number"] else token["key"] or WORDS.get(token["word"], ...)


def _unquote(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    if literal[0] == "`":  # Node's quote for a string that holds both of the others
        literal = '"' + literal[1:-1].replace('"', '\\"') + '"'
    try:
        return str(json.loads(literal))
    except ValueError:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return str(ast.literal_eval(literal))
