"""The tools that the API defines and the simulator does not run: its replies must still be valid."""

import pytest

import loopkit

HELLO = {"role": "user", "content": "Hello"}


def create(messages, **request):
    return loopkit.simulate().messages.create(
        model=loopkit.MODEL, max_tokens=500, messages=messages, **request
    )


def carry_on(messages, reply, tools):
    """A 400 raises."""
    return create([*messages, {"role": "assistant", "content": reply.content}, HELLO], tools=tools)


@pytest.mark.parametrize(
    ("kind", "name", "command"),
    [
        ("bash_20250124", "bash", "pwd"),
        ("text_editor_20250728", "str_replace_based_edit_tool", "view"),
        ("memory_20250818", "memory", "view"),
    ],
)
def test_a_forced_client_tool_gets_a_call_that_changes_nothing(kind, name, command):
    for choice in ({"type": "any"}, {"type": "tool", "name": name}):
        (call,) = create([HELLO], tools=[{"type": kind, "name": name}], tool_choice=choice).content
        assert (call.type, call.name, call.input["command"]) == ("tool_use", name, command)


def test_a_forced_server_tool_is_called_and_is_unavailable():
    tools = [{"type": "web_fetch_20250910", "name": "web_fetch"}]
    reply = create([HELLO], tools=tools, tool_choice={"type": "any"})
    call, result = reply.content
    assert (result.tool_use_id, result.content.error_code) == (call.id, "unavailable")
    assert carry_on([HELLO], reply, tools).stop_reason == "end_turn"


@pytest.mark.parametrize(
    ("kind", "name", "result"),
    [
        ("web_fetch_20250910", "web_fetch", "web_fetch_tool_result"),
        ("code_execution_20250825", "bash_code_execution", "bash_code_execution_tool_result"),
        ("tool_search_tool_regex_20251119", "tool_search_tool_regex", "tool_search_tool_result"),
    ],
)
def test_an_open_server_call_is_finished_so_that_the_conversation_can_go_on(kind, name, result):
    tools = [{"type": kind, "name": name.removeprefix("bash_")}]
    call = {"type": "server_tool_use", "id": "srvtoolu_1", "name": name, "input": {}}
    paused = [HELLO, {"role": "assistant", "content": [call]}]
    reply = create(paused, tools=tools)
    assert (reply.content[0].type, reply.content[0].tool_use_id) == (result, "srvtoolu_1")
    assert "unavailable" in reply.content[-1].text
    assert carry_on(paused, reply, tools).stop_reason == "end_turn"
