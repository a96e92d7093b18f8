"""The API's rules about everything but the messages: tools, tool choice, thinking and limits."""

from collections.abc import Iterator

from loopkit.simulator.blocks import as_blocks, text_of
from loopkit.simulator.validation.cache_rules import bad_cache_marks
from loopkit.simulator.validation.merged_request import MergedRequest, Violation
from loopkit.simulator.validation.schema_rules import invalid_schema, schemas_too_large, unenforceable_schema

THINKING_DOCS = "https://docs.claude.com/en/docs/build-with-claude/extended-thinking"
CURRENT_VERSION = "2026-10-21"
SAMPLING_PARAMETERS = ("temperature", "top_p", "top_k")


def max_tokens_too_high(merged: MergedRequest) -> Iterator[Violation]:
    wanted, model = merged.request.get("max_tokens", 0), merged.model
    if model and wanted > model.max_output:
        limit = f"which is the maximum allowed number of output tokens for {model.id}"
        yield "max_tokens", f"max_tokens: {wanted} > {model.max_output}, {limit}"


def sampling_parameter(merged: MergedRequest) -> Iterator[Violation]:
    for name in [name for name in SAMPLING_PARAMETERS if name in merged.request]:
        if merged.version >= CURRENT_VERSION:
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
    if text_of(merged.request.get("system"), "").isspace():
        yield "system", "system: text content blocks must contain non-whitespace text"


def duplicate_tool_name(merged: MergedRequest) -> Iterator[Violation]:
    names = set()
    for index, tool in enumerate(merged.request.get("tools", ())):
        if "name" in tool and tool["name"] in names:
            yield f"tools.{index}", "tools: Tool names must be unique."
        names.add(tool.get("name"))


def forced_tool_missing(merged: MergedRequest) -> Iterator[Violation]:
    if not merged.is_forced:
        return
    choice, tools = merged.request["tool_choice"], merged.request.get("tools")
    name = choice.get("name")
    if not tools and not merged.request.get("mcp_servers"):
        yield "tool_choice", f"tool_choice.{choice['type']} may only be specified while providing tools"
    elif tools and name is not None and all(tool.get("name", name) != name for tool in tools):
        yield "tool_choice", f"Tool '{name}' not found in provided tools"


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


def effort_unsupported(merged: MergedRequest) -> Iterator[Violation]:
    effort, model = (merged.request.get("output_config") or {}).get("effort"), merged.model
    if effort and model and effort not in model.efforts:
        level = f"effort level '{effort}'. Supported levels: {', '.join(sorted(model.efforts))}"
        refused = level if model.efforts else "the effort parameter"
        yield "output_config", f"This model does not support {refused}."
    elif model and effort in model.needs_thinking_at and merged.thinking_kind == "disabled":
        yield "output_config", f"output_config.effort '{effort}' is not supported when thinking is disabled."


def thinking_budget_too_high(merged: MergedRequest) -> Iterator[Violation]:
    limit = merged.request.get("max_tokens", float("inf"))
    if merged.thinking_kind == "enabled" and merged.request["thinking"]["budget_tokens"] >= limit:
        docs = f"Please consult our documentation at {THINKING_DOCS}#max-tokens-and-context-window-size"
        yield "thinking", f"`max_tokens` must be greater than `thinking.budget_tokens`. {docs}"


def all_tools_deferred(merged: MergedRequest) -> Iterator[Violation]:
    if (tools := merged.request.get("tools")) and all(tool.get("defer_loading") for tool in tools):
        yield "tools", "At least one tool must have defer_loading=false. All tools cannot be deferred."


def conflicting_features(merged: MergedRequest) -> Iterator[Violation]:
    request = merged.request
    for index, edit in enumerate((request.get("context_management") or {}).get("edits", ())):
        if edit["type"].startswith("clear_thinking") and (index or not merged.thinks):
            need = "must be the first edit" if index else "requires `thinking` to be enabled or adaptive"
            yield "context_management", f"`{edit['type']}` strategy {need}"
    others = request.get("context_management") or request.get("stop_sequences") or merged.output_format
    if request.get("compaction") and (others or merged.is_forced):
        names = "`context_management`, `stop_sequences`, an output format or a forced tool"
        yield "compaction", f"`compaction` cannot be used with {names}."
    cites = any((block.get("citations") or {}).get("enabled") for _, _, block in merged.blocks["document"])
    if cites and merged.output_format:
        yield "output_config", "Citations cannot be enabled when output format is set."


PARAMETER_RULES = (
    sampling_parameter,
    invalid_schema,
    duplicate_tool_name,
    all_tools_deferred,
    bad_cache_marks,
    unenforceable_schema,
    schemas_too_large,
    max_tokens_too_high,
    blank_stop_sequence,
    empty_system_text,
    forced_tool_missing,
    forced_tool_unsupported,
    forced_tool_with_thinking,
    thinking_unsupported,
    effort_unsupported,
    thinking_budget_too_high,
    conflicting_features,
)
