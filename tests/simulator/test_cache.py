"""The prompt cache, through the SDK."""

import anthropic
import pytest
from doctor.histories import ASK, PNG, TIDES, assistant, call, request, result, text, user
from hypothesis import given
from hypothesis import strategies as st

import loopkit
from loopkit import scenarios
from loopkit.simulator import cache

MARK, HOUR = {"type": "ephemeral"}, {"type": "ephemeral", "ttl": "1h"}
LONG = "The tide turns twice a day. " * 700
LONG_TOOL = {**TIDES, "name": "get_table", "description": LONG, "cache_control": MARK}
THREE_MARKS = request(
    tools=[TIDES, LONG_TOOL], system=[text("Be brief.", cache_control=MARK)], cache_control=MARK
)


def counts(client, body):
    usage = client.messages.create(**body).usage
    return usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens


def test_a_growing_conversation_reads_what_the_last_request_wrote():
    client, messages, cached = loopkit.simulate(), [ASK], 0
    for name in "abc":
        read, written, rest = counts(client, request(system=LONG, messages=messages, cache_control=MARK))
        assert (read, written > 0, rest) == (cached, True, 3)
        messages, cached = [*messages, assistant(call(name)), user(result(name))], read + written


def test_the_minimum_depends_on_the_model():
    body = request(system=LONG[:6000], cache_control=MARK)
    assert counts(loopkit.simulate(), body)[:2] == (0, 0)
    assert counts(loopkit.simulate(), body | {"model": "claude-sonnet-4-6"})[1] > 1024


@pytest.mark.parametrize(
    ("change", "marks_kept"),
    [
        ({"max_tokens": 50, "tool_choice": {"type": "auto"}}, 3),
        ({"tool_choice": {"type": "any"}}, 2),
        ({"messages": [user("Hello")]}, 2),
        ({"messages": [ASK, assistant("Six."), user(PNG)]}, 2),
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, 2),
        ({"system": [text("It is 09:15.", cache_control=MARK)]}, 1),
        ({"tools": [LONG_TOOL, TIDES]}, 0),
        ({"model": "claude-opus-4-6"}, 0),
    ],
)
def test_what_a_change_loses(change, marks_kept):
    tools_only, no_automatic = {"system": "Be brief.", "cache_control": None}, {"cache_control": None}
    sizes = [
        0,
        *(counts(loopkit.simulate(), THREE_MARKS | less)[1] for less in (tools_only, no_automatic, {})),
    ]
    client = loopkit.simulate()
    counts(client, THREE_MARKS)
    assert sorted(set(sizes)) == sizes
    assert counts(client, THREE_MARKS | change)[0] == sizes[marks_kept]


@pytest.mark.parametrize(
    ("added", "hits"),
    [
        ([assistant(*["a"] * 18), user("b")], True),
        ([assistant(*["a"] * 19), user("b")], False),
        ([assistant(*(call(f"c{n}") for n in range(30))), user(*(result(f"c{n}") for n in range(30)))], True),
    ],
)
def test_a_mark_looks_back_twenty_positions(added, hits):
    client = loopkit.simulate()
    counts(client, request(system=LONG, cache_control=MARK))
    assert bool(counts(client, request(*added, system=LONG, cache_control=MARK))[0]) == hits


@pytest.mark.parametrize(
    ("mark", "hits"), [(MARK, [False, True, True, False]), (HOUR, [False, True, True, True])]
)
def test_an_entry_expires_unless_a_read_renews_it(mark, hits):
    client = loopkit.simulate(*map(scenarios.later, (0, 200, 200, 301)))
    assert [counts(client, request(system=LONG, cache_control=mark))[0] > 0 for _ in hits] == hits


def test_a_write_is_split_by_ttl_and_priced():
    client = loopkit.simulate()
    body = request(system=[text(LONG, cache_control=HOUR)], cache_control=MARK)
    split = client.messages.create(**body).usage.cache_creation
    client.messages.create(**body)
    first, second = loopkit.exchanges(client)
    assert split.ephemeral_1h_input_tokens > 4096 > split.ephemeral_5m_input_tokens > 0
    assert first.cost_usd > 10 * second.cost_usd


@pytest.mark.parametrize("choice", ["auto", "none"])
def test_most_of_the_tool_prompt_comes_after_a_mark_on_system(choice):
    body = request(system=[text(LONG, cache_control=MARK)], tools=[TIDES], tool_choice={"type": choice})
    with_tools = counts(loopkit.simulate(), body)[2]
    del body["tools"], body["tool_choice"]
    assert with_tools - counts(loopkit.simulate(), body)[2] == 314


def test_a_failed_request_writes_nothing():
    client = loopkit.simulate(scenarios.bad_request())
    with pytest.raises(anthropic.BadRequestError):
        counts(client, THREE_MARKS)
    assert counts(client, THREE_MARKS)[0] == 0


def test_the_oldest_entries_make_room(monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    client = loopkit.simulate()
    reads = [counts(client, request(system=name + LONG, cache_control=MARK))[0] > 0 for name in "abacab"]
    assert reads == [False, False, True, False, True, False]


@given(st.lists(st.tuples(st.integers(1, 25), st.sets(st.integers(0, 24), max_size=4)), max_size=4))
def test_the_three_counts_add_up_to_the_whole_input(requests):
    client = loopkit.simulate(then=scenarios.say("Noted."))
    for length, marked in requests:
        blocks = [text(LONG[:300], cache_control=MARK if n in marked else None) for n in range(length)]
        body = {"model": "claude-opus-5", "messages": [user(*blocks)]}
        parts = counts(client, body | {"max_tokens": 50})
        assert min(parts) >= 0
        assert sum(parts) == client.messages.count_tokens(**body).input_tokens
