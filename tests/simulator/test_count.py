"""The token estimate."""

import pytest

from loopkit.simulator.count import LONGEST_CACHED_TEXT, block_tokens, input_tokens, text_tokens

HELLO = {"model": "claude-haiku-4-5", "max_tokens": 10, "messages": [{"role": "user", "content": "Hello"}]}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"name": "get_weather", "description": "Get the weather for a city.", "input_schema": SCHEMA}]


def test_a_greeting_is_about_ten_tokens_and_one_tool_adds_over_five_hundred():
    assert 8 <= input_tokens(HELLO) <= 11
    assert 540 <= input_tokens(HELLO | {"tools": TOOLS}) <= 620


def test_a_message_costs_three_tokens_beside_its_text():
    chat = [{"role": role, "content": "word"} for role in ("user", "assistant", "user")]
    assert [input_tokens({"messages": chat[:length]}) for length in (1, 3)] == [8, 16]


def test_forcing_changes_the_hidden_prompt():
    auto, none, forced = (
        input_tokens(HELLO | {"tools": TOOLS, "tool_choice": {"type": kind}})
        for kind in ("auto", "none", "any")
    )
    assert (none - auto, forced - auto) == (0, 588 - 496)


def test_a_string_and_a_text_block_cost_the_same():
    as_block = [{"role": "user", "content": [{"type": "text", "text": "Hello"}]}]
    assert input_tokens(HELLO | {"messages": as_block}) == input_tokens(HELLO)


def test_the_system_prompt_and_results_are_counted():
    text = "plain words " * 50
    result = [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": text}]}]
    assert input_tokens(HELLO | {"system": text}) == input_tokens(HELLO) + text_tokens(text)
    assert input_tokens(HELLO | {"messages": result}) > text_tokens(text) >= 100


# The sizes are from ctok 1.3, a reconstruction of the tokenizer.
@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("The ferry leaves when the tide is high, and it is back in the port before dark.", 19),
        ("Each customer receives a separate document with the delivery schedule for tomorrow.", 13),
        ("Gate 4, row 12, seat 7, deck 2, cabin 31.", 20),
        ("def parseHttpResponse(rawBody, maxRetryCount):\n    return decodeJsonBody(rawBody)", 24),
        ('{"order": "A-104", "weight_kg": 12.5, "items": [3, 14, 159], "shipped": "2026-03-09"}', 41),
    ],
)
def test_prose_code_and_json_are_near_their_real_size(text, size):
    assert text_tokens(text) == pytest.approx(size, rel=0.15)


def test_a_short_word_is_one_token():
    assert text_tokens("a tide is in the port " * 1_000) == 6_000


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("Поезд отправляется в девять часов утра, и билеты можно купить на вокзале.", 30),
        ("電車は午前九時に出発します。切符は駅で買えます。", 23),
    ],
)
def test_other_scripts_are_within_a_half_of_their_real_size(text, size):
    assert text_tokens(text) == pytest.approx(size, rel=0.5)


def test_a_long_common_word_is_less_than_two_tokens():
    assert text_tokens("important information " * 100) <= 300


@pytest.mark.parametrize("character", "aA7-\n é")
def test_a_long_run_of_one_character_is_not_free(character):
    assert text_tokens(character * 32_000) >= 1_000


def test_a_deferred_tool_counts_only_once_it_is_loaded():
    search = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}
    deferred = TOOLS[0] | {"name": "get_tides", "defer_loading": True}
    plain = input_tokens(HELLO | {"tools": TOOLS})
    assert input_tokens(HELLO | {"tools": [*TOOLS, deferred]}) == plain
    assert 160 <= input_tokens(HELLO | {"tools": [*TOOLS, search]}) - plain <= 210
    assert 60 <= block_tokens({"type": "tool_reference", "tool_name": "get_tides"}) <= 100


def test_an_image_is_not_counted_as_its_base64_text():
    image = {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": "A" * 1_000_000},
    }
    assert input_tokens(HELLO | {"messages": [{"role": "user", "content": [image]}]}) < 2_000


def test_the_count_is_proportional_to_the_text():
    assert text_tokens("") == 0
    assert (
        text_tokens("word " * LONGEST_CACHED_TEXT) == text_tokens("word " * 100) * LONGEST_CACHED_TEXT // 100
    )
