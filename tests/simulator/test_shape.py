"""How tool_choice, stop sequences and the limits shape a reply."""

import pytest

from loopkit.simulator import shape
from loopkit.simulator.reply import reply
from loopkit.simulator.wire import ApiError

TEXT = {"type": "string"}
WEATHER = {
    "name": "get_weather",
    "input_schema": {"type": "object", "properties": {"city": TEXT}, "required": ["city"]},
}
CITIES = "What is the weather in Oslo, Lima and Accra?"


def ask(question, *later, **request):
    messages = [{"role": "user", "content": question}, *later]
    return reply({"model": "claude-haiku-4-5", "max_tokens": 1000, "messages": messages} | request)


def kinds(body):
    return [block["type"] for block in body["content"]]


def answered(body):
    calls = [block for block in body["content"] if block["type"] == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call["id"], "content": "4C"} for call in calls]
    return [{"role": "assistant", "content": body["content"]}, {"role": "user", "content": results}]


@pytest.mark.parametrize(
    ("choice", "lookup", "greeting"),
    [
        ({"type": "auto"}, ["text", "tool_use", "tool_use", "tool_use"], ["text"]),
        ({"type": "none"}, ["text"], ["text"]),
        ({"type": "any"}, ["tool_use"] * 3, ["tool_use"]),
        ({"type": "tool", "name": "get_weather"}, ["tool_use"] * 3, ["tool_use"]),
        ({"type": "auto", "disable_parallel_tool_use": True}, ["text", "tool_use"], ["text"]),
        ({"type": "any", "disable_parallel_tool_use": True}, ["tool_use"], ["tool_use"]),
    ],
)
def test_tool_choice_acts_through_its_one_step(choice, lookup, greeting, monkeypatch):
    assert kinds(ask(CITIES, tools=[WEATHER], tool_choice=choice)) == lookup
    assert kinds(ask("Hello", tools=[WEATHER], tool_choice=choice)) == greeting
    monkeypatch.setattr(shape, "STEPS", [step for step in shape.STEPS if step is not shape.apply_tool_choice])
    assert (
        ask(CITIES, tools=[WEATHER], tool_choice=choice)["content"] == ask(CITIES, tools=[WEATHER])["content"]
    )


@pytest.mark.parametrize(
    ("choice", "cities"),
    [("auto", ["Oslo", "Lima", "Accra", None]), ("any", ["Oslo", "Lima", "Accra", "Accra"])],
)
def test_serial_calls_come_one_a_round_and_a_force_never_lets_go(choice, cities):
    later, seen, ids = [], [], set()
    for _ in cities:
        body = ask(
            CITIES, *later, tools=[WEATHER], tool_choice={"type": choice, "disable_parallel_tool_use": True}
        )
        seen.append(body["content"][-1].get("input", {}).get("city"))
        ids.add(body["content"][-1].get("id"))
        later += answered(body)
    assert seen == cities
    assert len(ids) == len(cities)


@pytest.mark.parametrize("sequences", [["END", "RATES"], ["RATES", "END"]])
def test_the_earliest_stop_sequence_wins_even_inside_a_word(sequences):
    body = ask("Repeat exactly: WEEKEND RATES", stop_sequences=sequences)
    assert (body["content"][0]["text"], body["stop_reason"], body["stop_sequence"]) == (
        "WEEK",
        "stop_sequence",
        "END",
    )


def test_a_stop_sequence_at_the_start_leaves_no_block():
    assert ask("Repeat exactly: END of it", stop_sequences=["END"])["content"] == []


def test_max_tokens_comes_first_if_the_marker_is_beyond_it():
    body = ask("Count from 1 to 200", stop_sequences=["150"], max_tokens=20)
    assert (body["stop_reason"], body["stop_sequence"]) == ("max_tokens", None)


@pytest.mark.parametrize("limit", [0, 1, 7, 50])
def test_max_tokens_cuts_text(limit):
    whole, body = ask("Count from 1 to 200"), ask("Count from 1 to 200", max_tokens=limit)
    assert (body["stop_reason"], body["usage"]["output_tokens"]) == ("max_tokens", limit)
    assert len(body["content"]) == min(limit, 1)
    assert all(whole["content"][0]["text"].startswith(block["text"]) for block in body["content"])


def test_a_cut_call_keeps_its_block_and_loses_its_argument():
    size = ask("Weather in Oslo?", tools=[WEATHER])["usage"]["output_tokens"]
    assert ask("Weather in Oslo?", tools=[WEATHER], max_tokens=size)["stop_reason"] == "tool_use"
    body = ask("Weather in Oslo?", tools=[WEATHER], max_tokens=size - 1)
    assert (body["stop_reason"], body["content"][-1]["input"]) == ("max_tokens", {})


def test_a_prefill_is_continued():
    assert (
        ask("Count from 1 to 4", {"role": "assistant", "content": "1, 2,"})["content"][0]["text"] == " 3, 4"
    )


def test_input_beyond_the_window_is_a_400():
    with pytest.raises(ApiError, match=r"prompt is too long: \d+ tokens > 200000 maximum"):
        ask("word " * 200_000)


def test_thinking_is_signed_and_follows_the_setting_or_the_model():
    assert ask("Hello", thinking={"type": "enabled", "budget_tokens": 1024})["content"][0]["signature"]
    assert kinds(ask("Hello", model="claude-haiku-5-5")) == ["thinking", "text"]
    assert kinds(ask("Hello", model="claude-haiku-5-5", thinking={"type": "disabled"})) == ["text"]


def test_a_reply_cut_inside_its_thinking_does_not_end_on_the_thought():
    body = ask("Hello", model="claude-haiku-5-5", max_tokens=5)
    assert (body["stop_reason"], body["content"]) == ("max_tokens", [])


def test_a_reply_is_a_pure_function_of_the_request():
    first = ask(CITIES, tools=[WEATHER])
    first["content"][1]["input"]["city"] = "changed by the caller"
    assert ask(CITIES, tools=[WEATHER])["content"][1]["input"] == {"city": "Oslo"}
    assert ask(CITIES, tools=[WEATHER])["id"] == first["id"] != ask("Hello")["id"]
