from base64 import b64encode
from struct import pack

import pytest
from doctor.histories import (
    ASK,
    BUDGET,
    PNG,
    SEARCH,
    TIDES,
    assistant,
    call,
    found,
    one_round,
    request,
    result,
    search,
    text,
    thinking,
    user,
)

from loopkit.doctor import diagnose
from loopkit.simulator.models import HIGHEST_USD_IN, HIGHEST_USD_OUT, MODELS, cost_usd
from loopkit.simulator.validation import history_rules
from loopkit.simulator.validation.faults import faults
from loopkit.simulator.validation.signatures import BOUND

SYSTEM = {"role": "system", "content": "Use local time."}
MARK = {"type": "ephemeral"}
NOT_A_JPEG = {**PNG, "source": {**PNG["source"], "media_type": "image/jpeg"}}
HOUR = {**MARK, "ttl": "1h"}
DEFERRED = {**TIDES, "defer_loading": True}
FROM_CODE = call(caller={"type": "code_execution_20250825", "tool_id": "srvtoolu_1"})
HEADERS = {
    "png": lambda w, h: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + pack(">II", w, h),
    "gif": lambda w, h: b"GIF89a" + pack("<HH", w, h),
    "jpeg": lambda w, h: b"\xff\xd8\xff\xe0\0\4ab\xff\xc0\0\x11\x08" + pack(">HH", h, w),
    "webp lossy": lambda w, h: b"RIFF....WEBPVP8 " + bytes(10) + pack("<HH", w, h),
    "webp lossless": lambda w, h: b"RIFF....WEBPVP8L" + bytes(5) + pack("<I", w - 1 | (h - 1) << 14),
    "webp extended": lambda w, h: b"RIFF....WEBPVP8X" + bytes(8) + pack("<Q", w - 1 | (h - 1) << 24),
}
FIRST_RESULT = "messages.2.content.0"


def png(data, media_type="image/png"):
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def image(kind, width, height):
    return png(b64encode(HEADERS[kind](width, height)).decode(), f"image/{kind.split()[0]}")


def reference(name):
    return {"type": "tool_reference", "tool_name": name}


def with_schema(**fields):
    return request(tools=[{**TIDES, "input_schema": {"type": "object", **fields}}])


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def many(count, kind):
    return closed(**{f"p{n}": {"type": kind} for n in range(count)})


def with_format(schema, *messages, **fields):
    return request(*messages, output_config={"format": {"type": "json_schema", "schema": schema}}, **fields)


def strict_tools(count):
    schema = {"type": "object", "additionalProperties": False}
    return [{"name": f"t{n}", "input_schema": schema, "strict": True} for n in range(count)]


# The rule, the place as sent, words of the API's message, and a request with no other fault.
BROKEN = [
    (
        "unanswered_call",
        "messages.1.content.1",
        "messages.2: `tool_use` ids were found without `tool_result` blocks immediately after: b, c.",
        request(assistant(call("a"), call("b"), call("c")), user(result("a"))),
    ),
    (
        "unanswered_call",
        "messages.1.content.0",
        "after: a.",
        request(assistant(call()), user("Here:", result())),
    ),
    ("unanswered_call", "messages.1.content.0", "messages.1: `tool_use`", request(assistant(call()))),
    (
        "unexpected_result",
        "messages.1.content.0",
        "messages.0.content.1: unexpected",
        request(user(result())),
    ),
    (
        "unexpected_result",
        "messages.4.content.0",
        "blocks: a.",
        request(*one_round(), assistant("Six."), user(result())),
    ),
    (
        "duplicate_call",
        "messages.2.content.0",
        "messages.1.content.1: `tool_use` ids must be unique",
        request(assistant(call()), *one_round()),
    ),
    ("duplicate_result", "messages.3.content.0", "a single result", request(*one_round(), user(result()))),
    ("block_in_wrong_role", "messages.1.content.0", "only be in `user`", request(assistant(result()))),
    ("block_in_wrong_role", "messages.1.content.0", "only be in `assistant`", request(user(call()))),
    ("block_in_wrong_role", "messages.1.content.0", "thinking blocks may only", request(user(thinking()))),
    ("block_in_wrong_role", "messages.1.content.0", "within assistant turns", request(assistant(PNG), ASK)),
    ("no_messages", "messages", "at least one", request(messages=[])),
    ("empty_user_turn", "messages.2", "non-empty content", request(assistant("Six."), user())),
    ("empty_text", "messages.1.content.0", "non-empty", request(assistant("", call()), user(result()))),
    ("empty_text", "messages.2.content.0", "non-whitespace", request(assistant("Six."), user("\n"))),
    ("misplaced_system_turn", "messages.0", "top-level 'system'", request(messages=[SYSTEM, ASK])),
    ("misplaced_system_turn", "messages.1", "not supported on this model", request(SYSTEM)),
    ("misplaced_system_turn", "messages.1", "must precede", request(SYSTEM, ASK, model="claude-opus-5")),
    (
        "unexpected_role",
        "messages.2",
        'Unexpected role "tool"',
        request(assistant(call()), {"role": "tool", "content": [result()]}),
    ),
    ("unexpected_role", "messages.0", 'role ""', request(messages=[{**ASK, "role": ""}])),
    ("bad_result_content", FIRST_RESULT, "cannot be empty", request(*one_round(content="", is_error=True))),
    (
        "bad_result_content",
        FIRST_RESULT,
        "all content must",
        request(*one_round(content=[PNG], is_error=True)),
    ),
    ("bad_result_content", FIRST_RESULT, "non-empty", request(*one_round(content=[text(""), text("a")]))),
    ("bad_image", FIRST_RESULT, "media type image/jpeg", request(*one_round(content=[NOT_A_JPEG]))),
    (
        "bad_result_content",
        FIRST_RESULT,
        "directly on `tool_result`",
        request(*one_round(content=[text("a", cache_control=MARK), text("b")])),
    ),
    ("bad_image", "messages.1.content.0", "media type image/jpeg", request(user(NOT_A_JPEG))),
    ("unexpected_server_result", "messages.1.content.0", "block before it", request(assistant(found()), ASK)),
    (
        "abandoned_server_call",
        "messages.1.content.0",
        "without a corresponding",
        request(assistant(search()), user("Go on."), tools=[SEARCH]),
    ),
    ("server_tool_dropped", "messages.1.content.0", "no `web_search` tool", request(assistant(search()))),
    (
        "unsigned_thinking",
        "messages.1.content.0",
        "Invalid `signature`",
        request(assistant(thinking(signature=""), "Six."), ASK),
    ),
    ("thinking_out_of_order", "messages.1.content.0", "final block", request(assistant(thinking()), ASK)),
    (
        "thinking_out_of_order",
        "messages.1.content.0",
        "Found `text`",
        request(assistant("Hm.", thinking(), call()), user(result()), thinking=BUDGET),
    ),
    ("bad_prefill", "messages.1.content.0", "trailing whitespace", request(assistant("It is at "))),
    ("bad_prefill", "messages.1", "prefill", request(assistant("It is at"), model="claude-opus-4-6")),
    ("max_tokens_too_high", "max_tokens", "70000 > 64000", request(max_tokens=70_000)),
    ("sampling_parameter", "temperature", "range: 0..1", request(temperature=1.5)),
    ("blank_stop_sequence", "stop_sequences.1", "non-whitespace", request(stop_sequences=["END", " "])),
    ("empty_system_text", "system.0", "non-empty", request(system=[text("")])),
    ("invalid_schema", "tools.0", "draft 2020-12", with_schema(properties={"port": {"type": "str"}})),
    ("invalid_schema", "tools.0", "top level", with_schema(anyOf=[{}])),
    ("invalid_schema", "tools.0", "Property keys", with_schema(properties={"port name": {}})),
    ("invalid_schema", "output_config", "draft 2020-12", with_format({"type": "str"})),
    ("unenforceable_schema", "tools.0", "explicitly set", request(tools=[{**TIDES, "strict": True}])),
    *(
        ("unenforceable_schema", "output_config", words, with_format(closed(field=schema)))
        for words, schema in [
            ("properties maximum, minimum are not", {"type": "integer", "minimum": 1, "maximum": 2}),
            ("property 'maxLength' is not", {"type": "array", "items": {"type": "string", "maxLength": 2}}),
            ("other than 0 or 1", {"type": "array", "minItems": 2}),
            ("explicitly set", {"anyOf": [{"type": "object"}, {"type": "null"}]}),
            ("'additionalProperties: true'", {"type": "object", "additionalProperties": True}),
            ("'oneOf' is not", {"oneOf": [{"type": "string"}]}),
            ("External", {"$ref": "other.json"}),
            ("Circular", {"$ref": "#"}),
        ]
    ),
    (
        "unenforceable_schema",
        "output_config",
        "Node -> Node",
        with_format({**closed(), "$defs": {"Node": closed(next={"$ref": "#/$defs/Node"})}}),
    ),
    (
        "unenforceable_schema",
        "output_config",
        "'nullable'",
        with_format(closed(field={"type": "string", "nullable": True}), model="claude-opus-5-6"),
    ),
    (
        "schemas_too_large",
        "tools",
        "optional parameters (25)",
        with_format({**many(25, "string"), "required": []}),
    ),
    ("schemas_too_large", "tools", "union types (17", with_format(many(17, ["string", "null"]))),
    ("bad_prefill", "messages.1", "output format", with_format(closed(), assistant("{"))),
    ("effort_unsupported", "output_config", "effort parameter", request(output_config={"effort": "low"})),
    (
        "effort_unsupported",
        "output_config",
        "'xhigh'. Supported levels: high, low, max, medium.",
        request(model="claude-opus-4-6", output_config={"effort": "xhigh"}),
    ),
    (
        "effort_unsupported",
        "output_config",
        "thinking is disabled",
        request(model="claude-opus-5", output_config={"effort": "max"}, thinking={"type": "disabled"}),
    ),
    (
        "misbound_thinking",
        "messages.1.content.0",
        "different conversation",
        request(assistant(thinking(signature=BOUND), "Six."), ASK, model="claude-sonnet-5-6"),
    ),
    (
        "thinking_unsupported",
        "thinking",
        '"thinking.type.disabled" is not supported',
        request(model="claude-sonnet-5-6", thinking={"type": "disabled"}),
    ),
    ("duplicate_tool_name", "tools.1", "unique", request(tools=[TIDES, TIDES])),
    ("schemas_too_large", "tools", "strict tools (21)", request(tools=strict_tools(21))),
    ("forced_tool_missing", "tool_choice", "providing tools", request(tools=[], tool_choice={"type": "any"})),
    (
        "forced_tool_missing",
        "tool_choice",
        "'x' not found",
        request(tool_choice={"type": "tool", "name": "x"}),
    ),
    (
        "forced_tool_unsupported",
        "tool_choice",
        "not supported",
        request(model="claude-opus-5-5", tool_choice={"type": "any"}),
    ),
    (
        "forced_tool_with_thinking",
        "tool_choice",
        "may not be enabled",
        request(thinking=BUDGET, tool_choice={"type": "any"}),
    ),
    ("thinking_unsupported", "thinking", "adaptive thinking is not", request(thinking={"type": "adaptive"})),
    (
        "thinking_unsupported",
        "thinking",
        "thinking.type.enabled",
        request(model="claude-opus-5", thinking=BUDGET),
    ),
    ("thinking_budget_too_high", "thinking", "must be greater", request(thinking=BUDGET, max_tokens=1024)),
    (
        "bad_cache_marks",
        "messages",
        "Found 5",
        request(user(*[text("x", cache_control=MARK)] * 4), system=[text("y", cache_control=MARK)]),
    ),
    (
        "bad_cache_marks",
        "messages",
        "Found 5",
        request(user(*[text(x, cache_control=MARK) for x in "abcd"], "e"), cache_control=MARK),
    ),
    (
        "bad_cache_marks",
        "system.0",
        "system.0.cache_control.ttl: a ttl='1h'",
        request(tools=[{**TIDES, "cache_control": MARK}], system=[text("y", cache_control=HOUR)]),
    ),
    (
        "bad_cache_marks",
        "cache_control",
        "must not come after",
        request(system=[text("y", cache_control=MARK)], cache_control=HOUR),
    ),
    (
        "bad_cache_marks",
        "cache_control",
        "Top-level cache_control has ttl='5m'",
        request(user(text("x", cache_control=HOUR)), cache_control=MARK),
    ),
    (
        "bad_cache_marks",
        "tools.1",
        "both defer_loading",
        request(tools=[SEARCH, {**DEFERRED, "cache_control": MARK}]),
    ),
    ("all_tools_deferred", "tools", "cannot be deferred", request(tools=[DEFERRED])),
    *(
        ("bad_image", "messages.1.content.0", "size: 8000 pixels", request(user(image(kind, 9, 8001))))
        for kind in HEADERS
    ),
    ("bad_image", "messages.1.content.0", "2000 pixels", request(user(image("gif", 2001, 9), *[PNG] * 20))),
    ("bad_image", "messages.1.content.0", "invalid base64", request(user(png("data:image/png;base64,iVBO")))),
    ("bad_image", "messages.1.content.0", "cannot be empty", request(user(png("")))),
    ("bad_image", "messages.1.content.0", "does not match", request(user(png("JVBERi0xLjQK")))),
    ("bad_image", "messages.1.content.0", "exceeds 10 MB", request(user(png("A" * (10 * 2**20 + 4))))),
    ("empty_system_text", "system", "non-whitespace", request(system="  ")),
    ("empty_text", "messages.2.content.0", "non-whitespace", request(assistant("Six."), user(" ", "\n"))),
    ("container_missing", "container", "container_id", request(assistant(FROM_CODE), user(result()))),
    (
        "unknown_tool_reference",
        FIRST_RESULT,
        "'gone' not found",
        request(*one_round(content=[reference("gone")])),
    ),
    ("bad_prefill", "messages.1.content.0", "thinking is disabled", request(assistant(thinking(), "It is"))),
    (
        "conflicting_features",
        "context_management",
        "requires `thinking`",
        request(context_management={"edits": [{"type": "clear_thinking_20251015"}]}),
    ),
    (
        "conflicting_features",
        "compaction",
        "cannot be used",
        request(compaction={"type": "summarize"}, stop_sequences=["END"]),
    ),
]

MALFORMED = [
    (
        "messages.1.content.0.document.source.base64.media_type: Input should be 'application/pdf'",
        request(user({**PNG, "type": "document"})),
    ),
    ("max_tokens: Input should be a valid integer", request(max_tokens=True)),
    ("system: Input should be a valid array", request(system=None)),
    ("tools: Input should be a valid array", request(tools=None, tool_choice={"type": "any"})),
    ("tool_choice: Input should be an object", request(tool_choice="any")),
    ("tools.0.custom.input_schema: Field required", request(tools=[{"name": "get_tide"}])),
    ("<blocks>: Extra inputs are not permitted", request(**{"<blocks>": 1})),
    ("messages.1: Input should be an object", request([text("Six.")])),
    ("messages.1.content.0.type: Field required", request(assistant({"text": "Six."}))),
    (
        "messages.2.content: Input should be a valid array",
        request(assistant(call()), {"role": "user", "content": result()}),
    ),
    (
        "messages.1.content.0.tool_use.input: Input should be an object",
        request(assistant(call(input="{}")), user(result())),
    ),
    (
        "messages.1.content.0.tool_use.caller: Input should be an object",
        request(assistant(call(caller=None)), user(result())),
    ),
    (
        f"{FIRST_RESULT}.tool_result.content.0: Input should be an object",
        request(*one_round(content=["06:12"])),
    ),
    (f"{FIRST_RESULT}.tool_result.content: Found a boolean, but", request(*one_round(content=True))),
]

LEGAL = {
    "assistant first": request(messages=[assistant("Hello."), ASK]),
    "results split and reordered": request(
        assistant(call("a"), call("b")), user(result("b")), user(result("a"))
    ),
    "text after results": request(assistant(call()), user(result(), "And at Calais?")),
    "an id used again later": request(*one_round(), *one_round()),
    "a null result": request(*one_round(content=None)),
    "an empty reply": request(assistant(), ASK),
    "blank text beside a call": request(assistant("\n", call()), user(result())),
    "a paused turn on a model without prefill": request(
        assistant(search()), tools=[SEARCH], model="claude-opus-5"
    ),
    "a search finished after a client call": request(
        assistant(search(), call()), user(result()), assistant(found(), "Six."), ASK
    ),
    "a result that keeps its call open": request(
        *one_round(status="running"), assistant("Waiting."), user(result())
    ),
    "thinking whose text is omitted": request(assistant(thinking(thinking=""), call()), user(result())),
    "a system turn on a newer model": request(SYSTEM, model="claude-opus-5"),
    "a schema of an older draft": with_schema(**{"$schema": "http://json-schema.org/draft-07/schema#"}),
    "bounds in a tool that is not strict": with_schema(properties={"day": {"type": "integer", "minimum": 1}}),
    "a property named like a keyword": with_format(closed(minimum={"type": "array", "minItems": 1})),
    "a keyword that only the 5.6 models refuse": with_format(closed(a={"type": "string", "nullable": True})),
    "a signature made elsewhere": request(assistant(thinking(), "Six."), ASK, model="claude-sonnet-5-6"),
    "a result of one empty text": request(*one_round(content=[text("")])),
    "an empty system prompt": request(system=""),
    "images at the limit": request(user(*[image(kind, 8000, 8000) for kind in HEADERS])),
    "a reference to a declared tool": request(*one_round(content=[reference("get_tide")])),
    "a container sent back": request(assistant(FROM_CODE), user(result()), container="container_1"),
    "code that has finished": request(assistant(FROM_CODE), user(result()), assistant("Six."), ASK),
    "the long mark first": request(system=[text("y", cache_control=HOUR)], cache_control=MARK),
    "twenty strict tools": request(tools=strict_tools(20)),
}


@pytest.mark.parametrize(("rule", "where", "words", "broken"), BROKEN, ids=[row[0] for row in BROKEN])
def test_one_mistake_is_one_fault_in_its_place(rule, where, words, broken):
    [fault] = faults(broken)
    assert (fault.rule, fault.where, fault.status) == (rule, where, 400)
    assert words in fault.message
    assert fault.message in [finding.error for finding in diagnose(broken).findings]


@pytest.mark.parametrize(("message", "broken"), MALFORMED, ids=[row[0] for row in MALFORMED])
def test_a_malformed_field_drags_no_other_fault_after_it(message, broken):
    [fault] = faults(broken)
    assert fault.message.startswith(message)


@pytest.mark.parametrize("legal", LEGAL.values(), ids=LEGAL)
def test_odd_but_legal(legal):
    assert list(faults(legal)) == []


@pytest.mark.parametrize("rule", [rule.__name__ for rule in history_rules.RULES])
def test_every_rule_has_an_example(rule):
    assert rule in [row[0] for row in BROKEN]


def test_fields_come_first_then_the_model_then_the_history_from_its_start():
    broken = request(
        assistant(call("a")),
        ASK,
        assistant(call("b", input=None)),
        user(result("b"), result("c")),
        model="gpt",
    )
    assert [(fault.rule, fault.where, fault.status) for fault in faults(broken)] == [
        ("malformed_field", "messages.3.content.0", 400),
        ("unknown_model", "model", 404),
        ("unanswered_call", "messages.1.content.0", 400),
        ("unexpected_result", "messages.4.content.1", 400),
    ]


def test_a_wrong_id_is_reported_as_a_stray_result_first():
    broken = request(assistant(call("a")), user(result("b")))
    assert [fault.rule for fault in faults(broken)] == ["unexpected_result", "unanswered_call"]


def test_temperature_depends_on_the_api_version():
    assert not list(faults(request(temperature=0), version="2023-06-01"))
    assert [fault.where for fault in faults(request(temperature=0), version="2026-10-21")] == ["temperature"]


def test_documents_and_citations_depend_on_the_api_version():
    document = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Tides"}}
    body = request(assistant(document), user(text("Why?", citations=[{"type": "char_location"}])))
    assert not list(faults(body, version="2023-06-01"))
    assert len(list(faults(body, version="2026-10-21"))) == 2


def test_a_mark_on_empty_text_is_named_first():
    first = next(faults(request(user(text("", cache_control=MARK)))))
    assert "cache_control cannot be set for empty text blocks" in first.message


def test_a_rule_can_be_switched_off(monkeypatch):
    monkeypatch.setattr(
        history_rules,
        "RULES",
        [rule for rule in history_rules.RULES if rule is not history_rules.unanswered_call],
    )
    assert not list(faults(request(assistant(call()), ASK)))


def test_cost_counts_the_cache_and_searches():
    usage = {
        "input_tokens": 1000,
        "output_tokens": 200,
        "cache_read_input_tokens": 10_000,
        "cache_creation_input_tokens": 3000,
        "cache_creation": {"ephemeral_1h_input_tokens": 1000},
        "server_tool_use": {"web_search_requests": 2},
    }
    assert cost_usd("claude-haiku-4-5", usage) == pytest.approx(0.001 + 0.001 + 0.001 + 0.0025 + 0.002 + 0.02)


def test_a_long_prompt_can_cost_more_for_each_token():
    assert cost_usd("claude-haiku-5-5", {"input_tokens": 100_000}) == pytest.approx(0.01)
    assert cost_usd("claude-haiku-5-5", {"input_tokens": 200_000}) == pytest.approx(0.10)


def test_an_unknown_model_costs_as_much_as_the_dearest():
    assert all(model.usd_in <= HIGHEST_USD_IN and model.usd_out <= HIGHEST_USD_OUT for model in MODELS)
    usage = {"input_tokens": 1000, "output_tokens": 1000}
    assert cost_usd("claude-next", usage) == cost_usd("claude-fable-5-1", usage)


def test_cost_counts_every_iteration_at_its_own_models_price():
    steps = [
        {"input_tokens": 1000},
        {"input_tokens": 1000, "type": "advisor_message", "model": "claude-opus-5"},
    ]
    assert cost_usd("claude-haiku-4-5", {"input_tokens": 1000, "iterations": steps}) == pytest.approx(0.006)
