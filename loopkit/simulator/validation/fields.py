"""The shape of a request. The real API's field errors are pydantic's, so pydantic words ours too.

The schema is written for pydantic's core: it is the same validator, and loads much faster.
"""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

from pydantic_core import CoreSchema, ErrorDetails, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from loopkit.simulator.models import EFFORTS

Path = tuple[str | int, ...]

ANY = schema.any_schema()
STRING = schema.str_schema(strict=True)
BOOLEAN = schema.bool_schema(strict=True)
NUMBER = schema.float_schema(strict=True)
OBJECT = schema.dict_schema(strict=True)
nullable = schema.nullable_schema

# Pydantic puts the branch of a union in an error's path. These two are ours, and the API shows neither.
_AS_STRING, _AS_BLOCKS = "<string>", "<blocks>"
_BRANCHES = set(product(("content", "system"), (_AS_STRING, _AS_BLOCKS)))


def record(required: dict[str, CoreSchema], /, *, closed: bool = True, **optional: CoreSchema) -> CoreSchema:
    fields = {
        name: schema.typed_dict_field(kind, required=name in required)
        for name, kind in (required | optional).items()
    }
    return schema.typed_dict_schema(fields, extra_behavior="forbid" if closed else "ignore", strict=True)


def typed(required: dict[str, CoreSchema], /, **optional: CoreSchema) -> CoreSchema:
    return record(required, closed=True, type=ANY, **optional)


def by_type(**choices: CoreSchema) -> CoreSchema:
    return schema.tagged_union_schema(choices, discriminator="type", from_attributes=False)


def array(item: CoreSchema) -> CoreSchema:
    return schema.list_schema(item, strict=True)


def string_or_blocks(block: CoreSchema) -> CoreSchema:
    return schema.union_schema([(STRING, _AS_STRING), (array(block), _AS_BLOCKS)], mode="left_to_right")


def matching(pattern: str) -> CoreSchema:
    return schema.str_schema(pattern=pattern, strict=True)


def integer(least: int) -> CoreSchema:
    return schema.int_schema(ge=least, strict=True)


def one_of(*values: str) -> CoreSchema:
    return schema.literal_schema(list(values))


def each(names: str, kind: CoreSchema = ANY) -> dict[str, CoreSchema]:
    return dict.fromkeys(names.split(), kind)


def unique(item: CoreSchema, least: int = 0) -> CoreSchema:
    def check(values: list[str]) -> None:
        if len(set(values)) < max(len(values), least):
            raise ValueError

    return schema.no_info_after_validator_function(check, array(item))


CACHE = nullable(by_type(ephemeral=typed({}, ttl=one_of("5m", "1h"), scope=ANY)))
CALL_ID, SERVER_CALL_ID = matching("^[a-zA-Z0-9_-]+$"), matching("^srvtoolu_[a-zA-Z0-9_]+$")
CALL_NAME = schema.str_schema(min_length=1, max_length=200, strict=True)

TEXT = typed({"text": STRING}, cache_control=CACHE, citations=nullable(array(OBJECT)))
IMAGE_SOURCE = by_type(
    base64=typed(
        {"media_type": one_of("image/jpeg", "image/png", "image/gif", "image/webp"), "data": STRING}
    ),
    url=typed({"url": STRING}),
    file=typed({"file_id": STRING}),
)
DOCUMENT_SOURCE = by_type(
    base64=typed({"media_type": one_of("application/pdf"), "data": STRING}),
    text=typed({"media_type": one_of("text/plain"), "data": STRING}),
    **each("content url file"),
)
SHARED_BLOCKS = {
    "text": TEXT,
    "image": typed({"source": IMAGE_SOURCE}, cache_control=CACHE, transformations=ANY),
    "document": record({"source": DOCUMENT_SOURCE}, closed=False, citations=nullable(OBJECT)),
    "search_result": OBJECT,
}
SERVER_RESULTS = each(
    "web_search_tool_result web_fetch_tool_result code_execution_tool_result bash_code_execution_tool_result "
    "text_editor_code_execution_tool_result tool_search_tool_result advisor_tool_result",
    record({"tool_use_id": STRING, "content": ANY}, closed=False),
)
BLOCKS = {
    **SHARED_BLOCKS,
    "thinking": typed({"thinking": STRING, "signature": STRING}),
    "redacted_thinking": typed({"data": STRING}),
    "tool_use": typed(
        {"id": CALL_ID, "name": CALL_NAME, "input": OBJECT},
        cache_control=CACHE,
        caller=OBJECT,
        toolset_name=ANY,
    ),
    "tool_result": typed(
        {"tool_use_id": CALL_ID},
        content=nullable(string_or_blocks(by_type(**SHARED_BLOCKS, **each("tool_reference browser_state")))),
        is_error=BOOLEAN,
        status=one_of("running", "completed", "failed"),
        cache_control=CACHE,
        toolset_name=ANY,
    ),
    "server_tool_use": typed(
        {"id": SERVER_CALL_ID, "name": STRING, "input": OBJECT}, cache_control=CACHE, caller=OBJECT
    ),
    **SERVER_RESULTS,
    **each("container_upload compaction fallback tool_addition tool_removal"),
    **each("mcp_tool_use mcp_tool_result mcp_tool_listing"),
}
MESSAGE = record(
    {"role": STRING, "content": string_or_blocks(by_type(**BLOCKS))}, clear_at=ANY, output_config=ANY
)

CUSTOM_TOOL = typed(
    {
        "name": matching("^[a-zA-Z0-9_-]{1,128}$"),
        "input_schema": record({"type": one_of("object")}, closed=False),
    },
    description=STRING,
    strict=nullable(BOOLEAN),
    cache_control=CACHE,
    **each("allowed_callers defer_loading eager_input_streaming input_examples"),
)
WEB_SEARCH = record(
    {"name": one_of("web_search")},
    closed=False,
    max_uses=nullable(schema.int_schema(gt=0, strict=True)),
    allowed_domains=nullable(array(STRING)),
    blocked_domains=nullable(array(STRING)),
)
TOOLS = {
    "custom": CUSTOM_TOOL,
    **each("web_search_20250305 web_search_20260209 web_search_20260318", WEB_SEARCH),
    **each(
        "advisor_20260301 bash_20241022 bash_20250124 code_execution_20250522 code_execution_20250825 "
        "code_execution_20260120 code_execution_20260521 computer_20241022 computer_20250124 "
        "computer_20251124 memory_20250818 text_editor_20241022 text_editor_20250124 text_editor_20250429 "
        "text_editor_20250728 tool_search_tool_bm25 tool_search_tool_bm25_20251119 tool_search_tool_regex "
        "tool_search_tool_regex_20251119 web_fetch_20250910 web_fetch_20260209 web_fetch_20260309 "
        "web_fetch_20260318",
        record({"name": STRING}, closed=False),
    ),
    **each(
        "browser_toolset_20260801 computer_toolset_20260801 mcp_toolset wait_20261101",
        record({}, closed=False, name=STRING),
    ),
}


def tool_type(tool: Any) -> str:
    return str(tool.get("type") or "custom") if isinstance(tool, dict) else "custom"


BINDING = nullable(record({}, prefix_mismatch_behavior=nullable(one_of("error", "drop_block"))))
FORMAT = nullable(record({"type": one_of("json_schema"), "schema": OBJECT}))
REQUIRED = {"model": STRING, "messages": array(MESSAGE)}
OPTIONAL = {
    "system": string_or_blocks(
        record({"type": one_of("text"), "text": STRING}, cache_control=CACHE, citations=ANY)
    ),
    "tools": array(schema.tagged_union_schema(dict(sorted(TOOLS.items())), discriminator=tool_type)),
    "tool_choice": by_type(
        auto=typed({}, disable_parallel_tool_use=BOOLEAN),
        any=typed({}, disable_parallel_tool_use=BOOLEAN),
        tool=typed({"name": STRING}, disable_parallel_tool_use=BOOLEAN),
        none=typed({}),
    ),
    "thinking": by_type(
        enabled=typed({"budget_tokens": integer(1024)}, display=ANY, block_binding=BINDING),
        adaptive=typed({}, display=ANY, block_binding=BINDING),
        between_tools=typed({}),
        disabled=typed({}),
    ),
    "stop_sequences": nullable(array(STRING)),
    "stream": BOOLEAN,
    "cache_control": CACHE,
    "metadata": nullable(record({}, user_id=nullable(STRING))),
    "output_config": nullable(record({}, format=FORMAT, effort=nullable(one_of(*EFFORTS)), task_budget=ANY)),
    "context_management": nullable(record({}, edits=array(record({"type": STRING}, closed=False)))),
    **each("temperature top_p top_k", NUMBER),
    **each(
        "billing_policy compaction container diagnostics fallback_credit_token fallbacks "
        "inference_geo mcp_servers output_format resumption server_timeout_minutes service_tier speed thread"
    ),
}
_CREATE = SchemaValidator(record(REQUIRED | {"max_tokens": integer(0)}, closed=True, **OPTIONAL))
_COUNT = SchemaValidator(record(REQUIRED, closed=True, **OPTIONAL))

# JSON Schema draft 2020-12, which the API checks against whichever draft a schema names.
SUBSCHEMA = schema.definition_reference_schema("schema")
JSON_TYPE = one_of("array", "boolean", "integer", "null", "number", "object", "string")
KEYWORDS = {
    "type": schema.union_schema([JSON_TYPE, unique(JSON_TYPE, least=1)]),
    "required": unique(STRING),
    "dependentRequired": schema.dict_schema(ANY, unique(STRING)),
    "dependencies": schema.dict_schema(ANY, schema.union_schema([SUBSCHEMA, unique(STRING)])),
    "multipleOf": schema.float_schema(gt=0, strict=True),
    "$id": matching("^[^#]*#?$"),
    **each("$anchor $dynamicAnchor", matching("^[A-Za-z_][-A-Za-z0-9._]*$")),
    **each("$schema const default"),
    **each("enum examples", array(ANY)),
    **each("$ref $dynamicRef $comment title description format pattern", STRING),
    **each("contentEncoding contentMediaType", STRING),
    **each("uniqueItems deprecated readOnly writeOnly", BOOLEAN),
    **each("minimum maximum exclusiveMinimum exclusiveMaximum", NUMBER),
    **each(
        "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
        schema.float_schema(ge=0, multiple_of=1, strict=True),
    ),
    **each("items contains additionalProperties propertyNames if then else not", SUBSCHEMA),
    **each("unevaluatedItems unevaluatedProperties contentSchema", SUBSCHEMA),
    **each("allOf anyOf oneOf prefixItems", schema.list_schema(SUBSCHEMA, min_length=1, strict=True)),
    **each(
        "properties patternProperties dependentSchemas $defs definitions", schema.dict_schema(ANY, SUBSCHEMA)
    ),
}
_DEFINITION = schema.union_schema([record({}, closed=False, **KEYWORDS), BOOLEAN], ref="schema")
JSON_SCHEMA = SchemaValidator(schema.definitions_schema(SUBSCHEMA, [_DEFINITION]))

# Where the API speaks of JSON's types and pydantic of Python's.
_REWORDED = {"dict_type": "Input should be an object", "list_type": "Input should be a valid array"}
_JSON_KINDS = {dict: "an object", bool: "a boolean", int: "a number", float: "a number"}


def field_errors(request: Any, counting: bool = False) -> Iterator[tuple[Path, str]]:
    """Each malformed field's path and the API's words for it. `counting` is the count_tokens route."""
    try:
        (_COUNT if counting else _CREATE).validate_python(request)
    except ValidationError as invalid:
        for error in invalid.errors(include_url=False):
            steps = list(pairwise(("", *error["loc"])))
            branches = [pair for pair in steps if pair in _BRANCHES]
            if all(branch == _AS_BLOCKS for _, branch in branches):
                yield _as_the_api_says(tuple(pair[1] for pair in steps if pair not in branches), error)


def _as_the_api_says(path: Path, error: ErrorDetails) -> tuple[Path, str]:
    kind = error["type"]
    if kind == "union_tag_not_found":
        return (*path, "type"), "Field required"
    if kind == "list_type" and path[-2:] == ("tool_result", "content"):
        found = _JSON_KINDS.get(type(error["input"]), "another type")
        rule = "`tool_result` content must either be a string or a list of content blocks."
        return path, f"Found {found}, but {rule}"
    if kind == "dict_type" and path[-1:] == ("input_schema",):
        return path, "Input does not match the expected shape."
    return path, _REWORDED.get(kind, error["msg"].replace("tool_type()", "'type'"))
