"""Text patterns that indicate a loop bug. Most are anchored, so that data which mentions them passes."""

import json
import re

from loopkit.simulator import Json


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


_SOURCE = r"(?:(?:tool|api|http|internal|unexpected|execution|runtime|validation|network|server|mcp)[ _])*"
_UNLESS_NONE = r"(?!\s*(?:0|none|null|false|no|n/a)\s*(?:$|[\n,;]|\.(?!\d)))"
FAILURE = _any_of(
    # "Error: ...", "[ERROR] ...", "Tool error (500): ...", but not "Error rate: 2%" or "Error: none".
    rf"\W{{0,3}}{_SOURCE}(?:error|exception|failure|failed|fatal)(?: code)?(?: \(?-?\d+\)?)?"
    rf"(?:\s*[:\]>!]| - |\.?$){_UNLESS_NONE}",
    r"error (?:while|when|during|in tool|occurred)\b",
    r"error (?:execut|call|runn|fetch|read|writ|connect|invok|retriev|gett|load|pars|query)ing\b",
    r"an? (?:\w+ )?(?:error|exception) (?:has )?occurred|something went wrong",
    r"(?:failed|unable) to \w",
    r"(?:could not|couldn't|cannot) (?:connect|reach|open|read|parse|execute|fetch)",
    r"(?:the )?(?:tool|function|command|request|call|query|lookup|operation|execution|connection)"
    r"(?: \S+){0,2} (?:failed|timed out|raised|crashed|refused)\b",
    r"(?:unknown|no such) (?:tool|function|file)\b|tool \S+ (?:not found|does not exist)",
    # What runtimes and HTTP clients print.
    r"(?-i:[\w.]*[A-Za-z](?:Error|Exception|Timeout))(?:[:(]|$)",
    r"traceback \(most recent call last\)|<tool_use_error>|\{'error': ['\"{T]",
    r"\[errno -?\d+\]|(?-i:E[A-Z]{4,}): (?:no such|permission)",
    r"(?:permission|access) denied|timed out|timeout(?: after|$)|rate limit exceeded|internal server error",
    r"HTTP(?:/\S+)? [45]\d\d\b",
    r"[45]\d\d:? (?:(?:client|server) error|bad |unauthori|forbidden|not found|too many|internal|service un)",
)
REPR = _any_of(
    r"<[\w. <>]+ at 0x[0-9a-f]+>|<(?:coroutine|generator) object |<Response \[\d+|<bound method |<class '",
    r"\[object \w+\]|undefined$",
    r"\[?\{'[^'\n]*': |\((?:'.*'|\".*\"), (?-i:True|False)\)$",
    r"\[?(?-i:(?:TextContent|CallToolResult|ToolResult)\()",
)
PRINTED_BLOCKS = _any_of(
    r"\[?(?-i:\w*(?:Text|ToolUse|Thinking)Block\(\w+=|\w*Message\(id=)|\[object Object\]",
    r"\[?\s*\{[^{}]{0,200}[\"']type[\"']: ?[\"']tool_(?:use|result)[\"']",
    r"\[\s*\{[\"']type[\"']: ?[\"']text[\"'], ?[\"']text[\"']",
)
RESULT_IN_PROSE = _any_of(
    r"\W?(?:tool|function)(?: \S+)?[ _](?:results?|output|response|returned)(?: (?:for|from) \S+?)?\s*[:\]>]",
    r"(?:result|output) (?:of|from) (?:the )?(?:tool\b|[a-z]+_\w+)",
)
FILLER = _any_of(
    r"^(?:here(?: is| are|'s)|these are|above are)\b.{0,30}\b(?:results?|outputs?|data)\b[^:?]{0,30}:?$",
    r"\btool (?:results?|outputs?)\b",
    r"\b(?:(?:results?|outputs?)(?: \w+){0,4} above|above (?:results?|outputs?))\b",
    r"^\W*(?:(?:please|now) )?(?:continue|go on|proceed|keep going|carry on)\W*$",
    r"^\W*(?:system.)?reminder\b",
)
PLACEHOLDER = _any_of(r"[(\[<](?:no content|empty|empty (?:message|response)|no response)[)\]>]")
PROMISE = _any_of(
    # The last sentence is "Let me check that.", with no condition attached.
    r"(?:^|[.!,] |\n)(?:let me|I'll|I will|I'm going to) (?:now |first )?"
    r"(?:check|look (?:\w+ )?up|search|fetch|pull|query|call the)\b"
    r"(?:(?!\b(?:if|once|when|whatever|any|each|every|later)\b)[^.?!\n])*[.:…]*$"
)
REFERS_BACK = _any_of(
    r"\bwhat(?:'s| is| was) my name|\b(?:did|have) I (?:just )?(?:say|said|tell|told|ask|mention)",
    r"\b(?:you|I) (?:just )?(?:said|mentioned|told (?:me|you))\b",
    r"\b(?:where|(?:which|what) \w+) (?:am|do) I\b",
    r"^(?:and|what about|how about)\b",
)
TRUNCATION = _any_of(
    r"\b(?:cut.?(?:off|short)|truncat|incomplete|max.?tokens|not (?:been )?(?:run|executed))",
    r"\b(?:continue|go on|carry on|keep going|resume|finish|the rest|left off|shorter)\b",
)
# For these tools, the text of a failure is the result that was asked for.
CHECKS_CODE = _any_of(r"(?:^|[_-])(?:tests?|pytest|lint|typecheck|compile|build)(?:$|[_-])")
STILL_WAITING = _any_of(
    r"\b(?:pending|queued|running|in[ _]progress|processing|not (?:yet )?ready|waiting)\b"
)
_LOOKUP_NAME = _any_of(r"^(?:get|read|list|search|fetch|find|look|check)")
_ENDING_NAME = _any_of(
    r"final|finish|answer|respon[ds]|reply|submit|done|complete|output|report|result|conclude|extract",
    r"(?:^|_)(?:end|exit|stop|terminate|return|say)(?:_|$)|(?:ask|message|notify|tell|to)_user",
)
_ENDING_DESCRIPTION = _any_of(
    r"final (?:answer|response|result)|when (?:you are |you're )?(?:done|finished)",
    r"\b(?:ends?|finish(?:es)?) (?:the|this) (?:run|conversation|task|turn|loop)",
    r"(?:answer|reply|respond|message) to the user",
)
_ENVELOPE = {"status", "ok", "success", "message", "reason", "code", "detail", "data"}


def reads_as_failure(text: str) -> bool:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = text
    if not isinstance(body, dict):
        return isinstance(body, str) and bool(FAILURE.match(body[:300]))
    if any(body.get(flag) is True for flag in ("error", "is_error", "isError")):
        return True
    if body.get("error") and isinstance(body["error"], (str, dict)):
        return str(body["error"]).lower() not in ("none", "null", "no")
    # A record whose own status is "failed", such as a payment, is data. A bare envelope is not.
    has_failed = body.get("status") in ("error", "failed") or body.get("ok", body.get("success")) is False
    return has_failed and body.keys() <= _ENVELOPE


def ends_the_run(tool: Json) -> bool:
    """Whether a loop that always forces a call could stop on this tool."""
    name, description = tool.get("name", ""), str(tool.get("description"))
    has_ending_name = _ENDING_NAME.search(name) and not _LOOKUP_NAME.match(name)
    return bool(has_ending_name or _ENDING_DESCRIPTION.search(description))
