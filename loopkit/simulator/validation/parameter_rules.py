"""The API's rules about everything but the messages: tools, tool choice, thinking and limits."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pydantic_core import from_json, to_json

from loopkit.simulator.blocks import as_blocks
from loopkit.simulator.validation.merged_request import MergedRequest, Violation

TOOL_DOCS = "https://platform.claude.com/docs/en/agents-and-tools/tool-use/overview"
THINKING_DOCS = "https://docs.claude.com/en/docs/build-with-claude/extended-thinking"
NO_SAMPLING_SINCE = "2026-10-21"
SAMPLING_PARAMETERS = ("temperature", "top_p", "top_k")
PROPERTY_KEY = "^[a-zA-Z0-9_.-]{1,64}$"
MAX_CACHE_MARKS, MAX_STRICT_TOOLS = 4, 20


def max_tokens_too_high(merged: MergedRequest) -> Iterator[Violation]:
    wanted, model = merged.request.get("max_tokens", 0), merged.model
    if model and wanted > model.max_output:
        limit = f"which is the maximum allowed number of output tokens for {model.id}"
        yield "max_tokens", f"max_tokens: {wanted} > {model.max_output}, {limit}"


def sampling_parameter(merged: MergedRequest) -> Iterator[Violation]:
    for name in SAMPLING_PARAMETERS:
        if name not in merged.request:
            continue
        if merged.version >= NO_SAMPLING_SINCE:
            yield name, f"{name}: Extra inputs are not permitted"
        elif name != "top_k" and not 0 <= merged.request[name] <= 1:
            yield name, f"{name}: range: 0..1"


def blank_stop_sequence(merged: MergedRequest) -> Iterator[Violation]:
    for index, sequence in enumerate(merged.request.get("stop_sequences") or ()):
        if not sequence.strip():
            yield f"stop_sequences.{index}", "stop_sequences: each stop sequence must contain non-whitespace"


def empty_system_text(merged: MergedRequest) -> Iterator[Violation]:
    for index, block in enumerate(as_blocks(merged.request.get("system"))):
        if not block["text"]:
            yield f"system.{index}", "system: text content blocks must be non-empty"


def invalid_schema(merged: MergedRequest) -> Iterator[Violation]:
    for index, tool in enumerate(merged.request.get("tools", ())):
        if "input_schema" in tool and (tool.get("type") or "custom") == "custom":
            schema = to_json(tool["input_schema"], inf_nan_mode="null")
            if problem := _schema_problem(schema, bool(tool.get("strict"))):
                yield f"tools.{index}", f"tools.{index}.custom{problem}"


@lru_cache(maxsize=256)  # A loop sends the same tools with every request.
def _schema_problem(text: bytes, strict: bool) -> str | None:
    import jsonschema_rs

    schema = from_json(text)
    schema.pop("$schema", None)  # The API checks against one draft, whichever the schema names.
    if schema.keys() & {"oneOf", "allOf", "anyOf"}:
        return ".input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level"
    if not jsonschema_rs.meta.is_valid(schema):
        return (
            ".input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12 "
            f"(https://json-schema.org/draft/2020-12). Learn more about tool use at {TOOL_DOCS}."
        )
    if not all(re.fullmatch(PROPERTY_KEY, key) for key in schema.get("properties", ())):
        return f".input_schema.properties: Property keys should match pattern '{PROPERTY_KEY}'"
    if strict and schema.get("additionalProperties") is not False:
        return ": For 'object' type, 'additionalProperties' must be explicitly set to false"
    return None


def duplicate_tool_name(merged: MergedRequest) -> Iterator[Violation]:
    names = set()
    for index, tool in enumerate(merged.request.get("tools", ())):
        if "name" in tool and tool["name"] in names:
            yield f"tools.{index}", "tools: Tool names must be unique."
        names.add(tool.get("name"))


def too_many_strict_tools(merged: MergedRequest) -> Iterator[Violation]:
    tools = merged.request.get("tools", ())
    if (
        len(tools) > MAX_STRICT_TOOLS
        and (count := sum(bool(t.get("strict")) for t in tools)) > MAX_STRICT_TOOLS
    ):
        limit = f"The maximum number of strict tools supported is {MAX_STRICT_TOOLS}."
        yield (
            "tools",
            f"Too many strict tools ({count}). {limit} Try reducing the number of tools marked as strict.",
        )


def forced_tool_missing(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.is_forced:
        return
    choice, tools = merged.request["tool_choice"], merged.request.get("tools")
    if not tools and not merged.request.get("mcp_servers"):
        yield "tool_choice", f"tool_choice.{choice['type']} may only be specified while providing tools"
    elif (
        tools
        and "name" in choice
        and all(tool.get("name", choice["name"]) != choice["name"] for tool in tools)
    ):
        yield "tool_choice", f"Tool '{choice['name']}' not found in provided tools"


def forced_tool_unsupported(merged: MergedRequest) -> Iterator[Violation]:
    if merged.model and not merged.model.forced_tools and merged.is_forced:
        yield "tool_choice", 'tool_choice: type "tool" and "any" are not supported for this model.'


def forced_tool_with_thinking(merged: MergedRequest) -> Iterator[Violation]:
    if merged.thinking_kind == "enabled" and merged.is_forced:
        yield "tool_choice", "Thinking may not be enabled when tool_choice forces tool use."


def thinking_unsupported(merged: MergedRequest) -> Iterator[Violation]:
    kind = merged.thinking_kind
    if not (kind and merged.model) or kind in merged.model.thinking_kinds:
        return
    if kind == "adaptive":
        yield "thinking", "adaptive thinking is not supported on this model"
    else:
        instead = ' Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.'
        advice = "" if kind == "between_tools" else instead
        yield "thinking", f'"thinking.type.{kind}" is not supported for this model.{advice}'


def thinking_budget_too_high(merged: MergedRequest) -> Iterator[Violation]:
    request = merged.request
    if merged.thinking_kind == "enabled" and request["thinking"]["budget_tokens"] >= request.get(
        "max_tokens", float("inf")
    ):
        docs = f"Please consult our documentation at {THINKING_DOCS}#max-tokens-and-context-window-size"
        yield "thinking", f"`max_tokens` must be greater than `thinking.budget_tokens`. {docs}"


def too_many_cache_marks(merged: MergedRequest) -> Iterator[Violation]:
    groups = (merged.request.get("tools", ()), as_blocks(merged.request.get("system")), *merged.turns)
    count = len([1 for group in groups for block in group if block.get("cache_control")])
    if count > MAX_CACHE_MARKS:
        limit = f"A maximum of {MAX_CACHE_MARKS} blocks with cache_control may be provided."
        yield "messages", f"{limit} Found {count}."


PARAMETER_RULES = (
    sampling_parameter,
    invalid_schema,
    duplicate_tool_name,
    too_many_strict_tools,
    max_tokens_too_high,
    blank_stop_sequence,
    empty_system_text,
    forced_tool_missing,
    forced_tool_unsupported,
    forced_tool_with_thinking,
    thinking_unsupported,
    thinking_budget_too_high,
    too_many_cache_marks,
)
