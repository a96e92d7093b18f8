"""These fail when the installed SDK gains something that the workbook has not considered."""

from typing import get_args

import pytest
from anthropic import types
from anthropic.types import beta, message_create_params
from anthropic.types.beta import message_create_params as beta_create_params
from typing_extensions import get_type_hints, is_typeddict

from loopkit.simulator.models import find_model
from loopkit.simulator.validation import fields

TAUGHT = {
    "end_turn",
    "tool_use",
    "max_tokens",
    "stop_sequence",
    "pause_turn",
    "refusal",
    "model_context_window_exceeded",
    "schema_enforcement_failed",
}
SENT_AS_HEADERS = {"betas", "user_profile_id", "workspace_id"}


def literals(hint):
    return {hint} if isinstance(hint, str) else {value for part in get_args(hint) for value in literals(part)}


def tags(union):
    params = filter(is_typeddict, get_args(union))
    return {tag for param in params for tag in literals(get_type_hints(param)["type"])}


def test_stop_reasons():
    assert literals(types.StopReason) == TAUGHT
    assert literals(beta.BetaStopReason) - TAUGHT == {"compaction", "server_timeout"}


@pytest.mark.parametrize("module", [message_create_params, beta_create_params])
def test_request_fields(module):
    known = {*fields.REQUIRED, *fields.OPTIONAL, "max_tokens", *SENT_AS_HEADERS}
    assert set(get_type_hints(module.MessageCreateParamsBase)) - known == set()


@pytest.mark.parametrize(
    ("union", "known"),
    [
        (beta.BetaContentBlockParam, fields.BLOCKS),
        (beta.BetaToolUnionParam, fields.TOOLS),
        (beta.BetaToolChoiceParam, fields.OPTIONAL["tool_choice"]["choices"]),
        (beta.BetaThinkingConfigParam, fields.OPTIONAL["thinking"]["choices"]),
    ],
    ids=["blocks", "tools", "tool_choice", "thinking"],
)
def test_kinds(union, known):
    assert tags(union) == set(known)


@pytest.mark.parametrize(
    ("param", "ours"),
    [
        (beta.BetaToolParam, fields.CUSTOM_TOOL),
        (beta.BetaTextBlockParam, fields.BLOCKS["text"]),
        (beta.BetaImageBlockParam, fields.BLOCKS["image"]),
        (beta.BetaThinkingBlockParam, fields.BLOCKS["thinking"]),
        (beta.BetaToolUseBlockParam, fields.BLOCKS["tool_use"]),
        (beta.BetaToolResultBlockParam, fields.BLOCKS["tool_result"]),
        (beta.BetaServerToolUseBlockParam, fields.BLOCKS["server_tool_use"]),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_inner_fields(param, ours):
    assert set(get_type_hints(param)) == set(ours["fields"])


def test_models():
    assert [name for name in literals(types.Model) if not find_model(name)] == []
