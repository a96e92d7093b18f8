"""The web search server tool, and the pauses that it causes."""

import pytest

from loopkit.simulator.reply import reply

SEARCH = {"type": "web_search_20250305", "name": "web_search"}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"name": "get_weather", "input_schema": SCHEMA}


def replies(question, tools=(SEARCH,), history=()):
    """Every reply up to the first that is not a pause."""
    messages, bodies = [*history, {"role": "user", "content": question}], []
    while len(bodies) < 6 and (not bodies or bodies[-1]["stop_reason"] == "pause_turn"):
        bodies.append(
            reply({"model": "claude-haiku-4-5", "max_tokens": 4000, "messages": messages, "tools": tools})
        )
        messages.append({"role": "assistant", "content": bodies[-1]["content"]})
    return bodies


def blocks(bodies, kind):
    return [block for body in bodies for block in body["content"] if block["type"] == kind]


def about(count):
    return "Search the web for each of these: " + ", ".join(f"comet {number}" for number in range(count))


def test_each_topic_is_searched_and_the_results_say_that_they_are_simulated():
    bodies = replies("Search the web for tides, honey bees and comets.")
    assert [call["input"]["query"] for call in blocks(bodies, "server_tool_use")] == [
        "tides",
        "honey bees",
        "comets",
    ]
    page = blocks(bodies, "web_search_tool_result")[0]["content"][0]
    assert page["url"].startswith("https://example.com/")
    assert "Simulated" in page["title"]
    assert page["title"] in bodies[-1]["content"][-1]["text"]


@pytest.mark.parametrize(("topics", "finished"), [(10, [10]), (11, [10, 1]), (25, [10, 10, 5])])
def test_a_turn_pauses_after_ten_searches_and_resumes_without_repeating_any(topics, finished):
    bodies = replies(about(topics))
    assert [body["usage"]["server_tool_use"]["web_search_requests"] for body in bodies] == finished
    assert [body["stop_reason"] for body in bodies] == ["pause_turn"] * (len(finished) - 1) + ["end_turn"]
    assert all(body["content"][-1]["type"] == "server_tool_use" for body in bodies[:-1])
    assert all(body["content"][0]["type"] == "web_search_tool_result" for body in bodies[1:])
    calls, results = blocks(bodies, "server_tool_use"), blocks(bodies, "web_search_tool_result")
    assert [call["input"]["query"] for call in calls] == [f"comet {number}" for number in range(topics)]
    assert [call["id"] for call in calls] == [result["tool_use_id"] for result in results]


def test_searches_beyond_max_uses_fail_and_are_not_billed():
    (body,) = replies(about(3), [SEARCH | {"max_uses": 2}])
    assert blocks([body], "web_search_tool_result")[2]["content"]["error_code"] == "max_uses_exceeded"
    assert body["usage"]["server_tool_use"]["web_search_requests"] == 2


def test_a_client_call_follows_the_searches():
    paused, resumed = replies(f"{about(11)}. What is the weather in Oslo?", [SEARCH, WEATHER])
    assert not blocks([paused], "tool_use")
    assert (resumed["stop_reason"], resumed["content"][-1]["input"]) == ("tool_use", {"city": "Oslo"})


def test_a_fact_survives_a_pause_only_if_the_history_does():
    question = f"{about(11)}. Then tell me my name."
    history = [{"role": "user", "content": "My name is Ada."}, {"role": "assistant", "content": "Noted."}]
    assert "Ada" in replies(question, history=history)[-1]["content"][-1]["text"]
    assert "not been told" in replies(question)[-1]["content"][-1]["text"]
