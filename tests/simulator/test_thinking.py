"""Default thinking, and the binding of a thinking block to its conversation."""

import anthropic
import pytest
from doctor.histories import TIDES, request, text, user

import loopkit
from loopkit import scenarios

MODEL = "claude-sonnet-5-6"
DROP = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
CLIENT = loopkit.simulate(then=scenarios.say("Noted."))


def send(messages, **fields):
    return CLIENT.beta.messages.create(**request(**{"model": MODEL, "messages": messages, **fields}))


def converse(messages, rounds, **fields):
    for number in range(rounds):
        content = [block.to_dict() for block in send(messages, **fields).content]
        messages = [*messages, {"role": "assistant", "content": content}, user(f"Question {number}")]
    return messages


def without_thinking(messages, *indexes):
    return [{**m, "content": m["content"][1:]} if i in indexes else m for i, m in enumerate(messages)]


@pytest.fixture
def history():
    return converse([user("Hello")], 3)


def test_new_models_think_unseen_and_bill_for_it():
    hidden = send([user("Hello")])
    shown = send([user("Hello")], thinking={"type": "adaptive", "display": "summarized"})
    assert (hidden.content[0].thinking, bool(shown.content[0].thinking)) == ("", True)
    assert hidden.usage.output_tokens == shown.usage.output_tokens
    assert 0 < hidden.usage.output_tokens_details.thinking_tokens < hidden.usage.output_tokens


@pytest.mark.parametrize(
    ("model", "off"), [("claude-sonnet-5", "disabled"), ("claude-sonnet-5-5", "between_tools")]
)
def test_what_turns_thinking_off(model, off):
    assert send([user("Hello")], model=model).content[0].type == "thinking"
    assert send([user("Hello")], model=model, thinking={"type": off}).content[0].type == "text"


def test_any_change_before_a_block_is_a_400(history):
    for messages, fields, place in [
        (history[2:], {}, "messages.1"),
        ([*history[:2], user("Edited"), *history[3:]], {}, "messages.3"),
        (history, {"system": "Be brief."}, "messages.1"),
        (history, {"tools": []}, "messages.1"),
        (without_thinking(history, 3), {}, "messages.5"),
    ]:
        with pytest.raises(anthropic.BadRequestError, match=f"{place}.content.0: .* different conversation"):
            send(messages, **fields)


@pytest.mark.parametrize("left_out", [(1,), (1, 3), (5,), (1, 5), (1, 3, 5)])
def test_the_oldest_or_newest_blocks_may_be_left_out_and_the_conversation_goes_on(history, left_out):
    assert send(converse(without_thinking(history, *left_out), 2)).stop_reason == "end_turn"


def test_spelling_cache_marks_and_other_parameters_are_not_compared(history):
    tools = [{**dict(reversed(TIDES.items())), "cache_control": {"type": "ephemeral"}}]
    for first in ({"role": "user", "content": "Hello"}, user(text("Hello", citations=None))):
        assert send([first, *history[1:]], tools=tools, max_tokens=500).stop_reason == "end_turn"


def test_drop_block_lists_the_same_blocks_on_every_later_request(history):
    later = converse(history[2:], 2, thinking=DROP)
    dropped = send(later, thinking=DROP).input_transformations
    assert [each.path for each in dropped] == ["messages.1.content.0", "messages.3.content.0"]


def test_older_models_do_not_check():
    history = converse([user("Hello")], 2, model="claude-sonnet-5")
    assert send(history[2:], model="claude-sonnet-5").stop_reason == "end_turn"
