"""The API's rules about JSON schemas. Strict tools and output formats may use only a part of JSON Schema."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from loopkit.simulator.validation.fields import JSON_SCHEMA, KEYWORDS, tool_type
from loopkit.simulator.validation.merged_request import MergedRequest, Violation
from loopkit.simulator.wire import Json

TOOL_DOCS = "https://platform.claude.com/docs/en/agents-and-tools/tool-use/overview"
NOT_A_SCHEMA = (
    "JSON schema is invalid. It must match JSON Schema draft 2020-12 "
    f"(https://json-schema.org/draft/2020-12). Learn more about tool use at {TOOL_DOCS}."
)
PROPERTY_KEY = "^[a-zA-Z0-9_.-]{1,64}$"
UNENFORCED = re.compile(
    r"(exclusiveM|m)(in|ax)imum|multipleOf|(min|max)(Length|Properties)|(max|unique)Items"
)
MAX_STRICT_TOOLS, MAX_OPTIONAL, MAX_UNIONS = 20, 24, 16


def invalid_schema(merged: MergedRequest) -> Iterator[Violation]:
    for index, tool in enumerate(merged.request.get("tools", ())):
        if "input_schema" not in tool or tool_type(tool) != "custom":
            continue
        schema, where, field = tool["input_schema"], f"tools.{index}", f"tools.{index}.custom.input_schema"
        if schema.keys() & {"oneOf", "allOf", "anyOf"}:
            yield where, f"{field}: input_schema does not support oneOf, allOf, or anyOf at the top level"
        elif not JSON_SCHEMA.isinstance_python(schema):
            yield where, f"{field}: {NOT_A_SCHEMA}"
        elif not all(re.fullmatch(PROPERTY_KEY, key) for key in schema.get("properties", ())):
            yield where, f"{field}.properties: Property keys should match pattern '{PROPERTY_KEY}'"
    if merged.output_format and not JSON_SCHEMA.isinstance_python(merged.output_format["schema"]):
        yield "output_config", f"output_config.format.schema: {NOT_A_SCHEMA}"


def unenforceable_schema(merged: MergedRequest) -> Iterator[Violation]:
    standard_only = bool(merged.model and merged.model.standard_keywords_only)
    for where, field, schema in _enforced(merged):
        problems = [problem for part in _parts(schema) for problem in _problems(part, standard_only)]
        for problem in dict.fromkeys([*problems, *_cycles(schema)]):
            yield where, f"{field}: {problem}"


def schemas_too_large(merged: MergedRequest) -> Iterator[Violation]:
    enforced, optional, unions = list(_enforced(merged)), 0, 0
    for part in (part for _, _, schema in enforced for part in _parts(schema)):
        properties = part.get("properties", {})
        optional += len(properties.keys() - part.get("required", ()))
        schemas = [each for each in properties.values() if isinstance(each, dict)]
        unions += sum("anyOf" in each or isinstance(each.get("type"), list) for each in schemas)
    if (tools := len(enforced) - bool(merged.output_format)) > MAX_STRICT_TOOLS:
        limit = f"The maximum number of strict tools supported is {MAX_STRICT_TOOLS}."
        yield "tools", f"Too many strict tools ({tools}). {limit}"
    if optional > MAX_OPTIONAL:
        effect = f"which would make grammar compilation inefficient (limit: {MAX_OPTIONAL})."
        yield "tools", f"Schemas contains too many optional parameters ({optional}), {effect}"
    if unions > MAX_UNIONS:
        found = f"({unions} parameters with type arrays or anyOf)"
        limit = f"(limit: {MAX_UNIONS} parameters with unions)."
        yield "tools", f"Schemas contains too many parameters with union types {found} {limit}"


def _enforced(merged: MergedRequest) -> Iterator[tuple[str, str, Json]]:
    """The place, the API's name for it and the schema, of each valid strict tool and output format."""
    for index, tool in enumerate(merged.request.get("tools", ())):
        schema = tool.get("input_schema")
        if tool.get("strict") and isinstance(schema, dict) and JSON_SCHEMA.isinstance_python(schema):
            yield f"tools.{index}", f"tools.{index}.custom", schema
    if merged.output_format and JSON_SCHEMA.isinstance_python(merged.output_format["schema"]):
        yield "output_config", "output_config.format.schema", merged.output_format["schema"]


def _parts(schema: Any) -> Iterator[Json]:
    if isinstance(schema, dict):
        yield schema
        named = (*schema.get("properties", {}).values(), *_definitions(schema).values())
        for part in (*named, schema.get("items"), *schema.get("anyOf", ()), *schema.get("allOf", ())):
            yield from _parts(part)


def _definitions(schema: Json) -> Json:
    """By the `$ref` that names each."""
    groups = ("$defs", "definitions")
    return {f"#/{group}/{name}": part for group in groups for name, part in schema.get(group, {}).items()}


def _problems(part: Json, standard_only: bool) -> Iterator[str]:
    kinds = part["type"] if isinstance(part.get("type"), list) else [part.get("type", "any")]
    about = f"For '{kinds[0]}' type,"
    names = sorted(
        key for key in part if UNENFORCED.fullmatch(key) or (standard_only and key not in KEYWORDS)
    )
    if len(names) > 1:
        yield f"{about} properties {', '.join(names)} are not supported"
    elif names:
        yield f"{about} property '{names[0]}' is not supported"
    if part.get("minItems", 0) > 1:
        yield f"{about} 'minItems' values other than 0 or 1 are not supported"
    if "object" in kinds and "additionalProperties" not in part:
        yield "For 'object' type, 'additionalProperties' must be explicitly set to false"
    elif "object" in kinds and part["additionalProperties"] is not False:
        given = "true" if part["additionalProperties"] is True else "object"
        yield f"{about} 'additionalProperties: {given}' is not supported. Please set it to false"
    yield from (f"Schema type '{key}' is not supported" for key in ("oneOf", "not") if key in part)
    if not part.get("$ref", "#").startswith("#"):
        yield "Invalid schema: External references are not supported."


def _cycles(schema: Json) -> Iterator[str]:
    named = _definitions(schema) | {"#": schema}
    uses = {name: [part["$ref"] for part in _parts(each) if "$ref" in part] for name, each in named.items()}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        cycle = " -> ".join(name.rpartition("/")[2] for name in error.args[1])
        yield f"Invalid schema: Circular reference detected in schema definitions: {cycle}."
