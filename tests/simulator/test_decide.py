"""What the simulated model chooses to say and call, over whole runs of a plain loop."""

import json
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopkit.lessons.toolbox import WEATHER_TOOL, definition
from loopkit.simulator.reply import reply


def tool(name, description="", /, **types):
    properties = {key: {"type": value} for key, value in types.items()}
    schema = {"type": "object", "properties": properties, "required": list(types)}
    return {"name": name, "description": description, "input_schema": schema}


WEATHER = tool("get_weather", "Get the current weather for a city.", city="string")
CLOCK = tool("get_time", "Get the local time in a city.", city="string")
EMAIL = tool("send_email", "Send an email.", to="string", body="string")
CANCEL = tool("cancel_order", "Cancel an order.", order_id="string")
LIMIT = "a limit of the simulator, not a bug in your code"
SHOP = [
    tool(f"get_{noun}", f"Look up one {noun}.", **{f"{noun}_id": "string"})
    for noun in ("depot", "order", "customer")
]
NOTES = [
    tool("search_notes", "Search by topic. Use this when you have no id.", query="string"),
    tool("get_note", "Fetch one note by its id, such as note-001.", note_id="string"),
]
RESULTS = {
    "get_order": "Order {} belongs to customer C-17",
    "get_customer": "Customer {} is served by depot D-3",
    "get_depot": "Depot {} closes at 17:00",
    "search_notes": "note-004: Travel budget\nnote-007: Offsite",
    "get_weather": "Rain over {}",
    "add": "8",
}


def run(question, tools=(), history=(), results=RESULTS, is_error=False, **request):
    """The calls of each round, the final text, and the messages. Results go back in reverse order."""
    messages, rounds = [*history, {"role": "user", "content": question}], []
    for _ in range(8):
        body = reply(
            {"model": "claude-haiku-4-5", "max_tokens": 4000, "messages": messages, "tools": tools} | request
        )
        messages.append({"role": "assistant", "content": body["content"]})
        calls = [block for block in body["content"] if block["type"] == "tool_use"]
        if not calls:
            return rounds, body["content"][-1]["text"], messages
        rounds.append([(call["name"], *call["input"].values()) for call in calls])
        answers = [
            {"type": "tool_result", "tool_use_id": call["id"], "is_error": is_error}
            | {
                "content": results.get(call["name"], "ok").replace(
                    "{}", str(next(iter(call["input"].values()), ""))
                )
            }
            for call in reversed(calls)
        ]
        messages.append({"role": "user", "content": answers})
    pytest.fail(f"The model never stopped calling: {rounds}")


@pytest.mark.parametrize("greeting", ["Hello", "hi there!", "Good morning, Claude. How are you?"])
def test_a_greeting_gets_a_greeting_and_no_call(greeting):
    assert run(greeting, [WEATHER, *NOTES])[:2] == ([], "Hello! How can I help?")


@pytest.mark.parametrize(
    "statement", ["I live in Oslo.", "My order number is 4471", "Remember that the door is red."]
)
def test_a_statement_is_acknowledged_without_a_call(statement):
    assert run(statement)[1] == "Noted."
    assert run(statement, [WEATHER, *SHOP])[0] == []


@pytest.mark.parametrize(
    "question", ["What is the capital of France?", "Which is the largest city in Peru?", "Write a poem"]
)
def test_anything_else_gets_an_honest_no(question):
    rounds, text, _ = run(question, [WEATHER])
    assert not rounds
    assert "simulator" in text


@pytest.mark.parametrize(
    ("role", "fact", "question", "value"),
    [
        ("user", "My name is Ada", "What is my name?", 'You said: "My name is Ada"'),
        ("user", "Hi, I'm Grace.", "Who am I?", "Grace"),
        ("user", "I live in Lima.", "What city do I live in?", "Lima"),
        ("user", "My favourite colour is teal.", "Remind me of my favorite color", "teal"),
        ("user", "Bring the blue folder", "What did I just say?", "blue folder"),
        ("assistant", "Your order number is 4471.", "What is my order number?", "4471"),
        ("user", "The order number is 4471.", "What is my order number?", "4471"),
        ("assistant", "Your seat is 14C.", "What is my seat number?", "14C"),
    ],
)
def test_a_fact_is_recalled_only_from_the_history_that_was_sent(role, fact, question, value):
    filler = [{"role": "assistant", "content": "Noted."}]
    assert value in run(question, history=[{"role": role, "content": fact}, *filler])[1]
    assert "not been told" in run(question)[1]


def test_a_lost_history_is_named_even_when_tools_are_offered():
    text = run("What is my name?", [WEATHER_TOOL])[1]
    assert "not been told" in text and LIMIT in text


def test_a_decline_does_not_suggest_a_change_that_nobody_asked_for():
    delete = definition("delete_file", "Delete a file.", path="Its path.")
    assert "wording that works: get_weather(" in run("Surprise me", [delete, WEATHER_TOOL])[1]


def test_recall_reads_the_system_prompt_and_prefers_the_newest_fact():
    system = "The door code is 1234."
    assert "1234" in run("What is the door code?", system=system)[1]
    history = run("The door code is 9876.")[2]
    assert "9876" in run("What is the door code?", history=history, system=system)[1]


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("My name is Ada.", "What is my dog's name?"),
        ("My dog's name is Rex.", "What is my name?"),
        ("I am Norwegian.", "What is my name?"),
        ("My brother lives in Madrid.", "Where do I live?"),
        ("My wife is away. The phone number is 555-0101.", "What is my phone number?"),
        ("Seat 14C it is.", "What is my place on the plane?"),
    ],
)
def test_with_a_history_a_fact_that_is_not_found_is_the_simulators_limit(fact, question):
    text = run(question, history=run(fact)[2])[1]
    assert LIMIT in text
    assert fact not in text
    assert "not been told" not in text
    assert "Repeat exactly" not in text


def test_the_wording_that_is_suggested_for_a_fact_works():
    declined = run("What is my seat?", history=run("14C it is.")[2])[1]
    fact, question = re.findall(r'"(.*?)"', declined.partition(LIMIT)[2])
    assert fact in run(question, history=run(fact)[2])[1]


def test_a_later_correction_is_quoted_too():
    history = run("I moved to Paris.", history=run("I live in Berlin.")[2])[2]
    assert "Paris" in run("Where do I live?", history=history)[1]


def test_repeating_and_counting():
    assert run("Repeat exactly: the weather in Oslo\nEND", [WEATHER])[:2] == ([], "the weather in Oslo\nEND")
    assert run("Count from 3 to 6")[1] == "3, 4, 5, 6"


@pytest.mark.parametrize(
    ("question", "cities"),
    [
        ("What is the weather in Oslo, Lima and Accra?", ["Oslo", "Lima", "Accra"]),
        ("weather in oslo, new york and accra", ["oslo", "new york", "accra"]),
        ("WHAT IS THE WEATHER IN OSLO?", ["OSLO"]),
        ("What is the Weather in Mexico City?", ["Mexico City"]),
        ("Weather in Paris, France?", ["Paris, France"]),
        ("Is São Paulo warmer than Rio de Janeiro?", ["São Paulo", "Rio de Janeiro"]),
        ("I'm off to St. Louis. Do I need an umbrella?", ["St. Louis"]),
    ],
)
def test_each_city_gets_a_call_and_its_own_result(question, cities):
    rounds, text, _ = run(question, [CLOCK, WEATHER])
    assert rounds == [[("get_weather", city) for city in cities]]
    assert text.splitlines() == [f"get_weather({city}) returned: Rain over {city}" for city in cities]


def test_parts_of_a_question_go_to_different_tools():
    rounds, _, messages = run("What's the weather in Oslo and what time is it in Lima?", [WEATHER, CLOCK])
    assert rounds == [[("get_weather", "Oslo"), ("get_time", "Lima")]]
    assert messages[1]["content"][0]["type"] == "text"


def test_a_missing_argument_is_asked_for_and_not_invented():
    rounds, text, history = run("What's the weather like today?", [WEATHER])
    assert not rounds
    assert "city" in text
    assert run("Oslo", [WEATHER], history)[0] == [[("get_weather", "Oslo")]]


@pytest.mark.parametrize(
    ("question", "depth"),
    [
        ("When does the depot for order A-104 close?", 3),
        ("What time does order A-104's depot shut?", 3),
        ("Which depot serves order A-104?", 2),
        ("Who placed order A-104?", 1),
    ],
)
def test_a_chain_goes_as_far_as_the_question_needs(question, depth):
    chain = [[("get_order", "A-104")], [("get_customer", "C-17")], [("get_depot", "D-3")]]
    assert run(question, SHOP)[0] == chain[:depth]


def test_an_id_that_looks_like_a_tools_example_starts_the_chain():
    tools = json.loads(json.dumps(SHOP))
    for each, example in zip(tools, ["D-1", "ORD-100", "C-1"], strict=True):
        next(iter(each["input_schema"]["properties"].values()))["description"] = f"Such as {example}."
    rounds = run("When does the depot for ORD-7 close?", tools)[0]
    assert rounds == [[("get_order", "ORD-7")], [("get_customer", "C-17")], [("get_depot", "D-3")]]


def test_a_chain_reads_json_results():
    results = {
        "get_order": json.dumps({"total": 12, "customer_id": "C-9"}),
        "get_customer": '{"depot": "D-1"}',
    }
    rounds = run("When does the depot for order A-1 close?", SHOP, results=results)[0]
    assert rounds[1:] == [[("get_customer", "C-9")], [("get_depot", "D-1")]]


def test_a_topic_is_searched_and_an_id_is_fetched():
    fetch = [("get_note", "note-004")]
    assert run("What do my notes say about travel?", NOTES)[0] == [[("search_notes", "travel")], fetch]
    assert run("Show me note-004", NOTES)[0] == [fetch]
    rounds, _, history = run("Find notes about travel", NOTES)
    assert rounds == [[("search_notes", "travel")]]
    assert run("Open that note", NOTES, history)[0] == []  # There are two.
    history = run("Find notes about travel", NOTES, results={"search_notes": "note-004: Travel"})[2]
    assert run("Open that note", NOTES, history)[0] == [fetch]


def test_a_description_that_says_when_to_use_a_tool_routes_better():
    question = "What did we decide on pricing?"
    assert run(question, NOTES)[0][0][0][0] == "search_notes"
    assert run(question, [each | {"description": "Notes."} for each in NOTES])[0] == []


@pytest.mark.parametrize("follow_up", ["And in Lima?", "Lima?", "Sorry, I meant Lima"])
def test_a_follow_up_reuses_the_last_tool(follow_up):
    history = run("Weather in Oslo?", [CLOCK, WEATHER])[2]
    assert run(follow_up, [CLOCK, WEATHER], history)[0] == [[("get_weather", "Lima")]]


def test_a_lookup_that_was_asked_for_gives_a_change_its_value():
    tools = [tool("find_contact", "Find a contact. Returns their email address.", name="string"), EMAIL]
    question = "Find Oren Vask and send him a message saying hello"
    rounds = run(question, tools, results={"find_contact": '{"email": "ov@example.com"}'})[0]
    assert rounds == [[("find_contact", "Oren Vask")], [("send_email", "ov@example.com", "hello")]]


@pytest.mark.parametrize(
    "question",
    [
        "Did you cancel order A-1?",
        "Should I cancel order A-1?",
        "Don't cancel order A-1.",
        "Do not call cancel_order(order_id='A-1')",
        "What would cancel_order(order_id='A-1') do?",
        "Cancel order A-1 if it is late.",
        "If it is late, cancel order A-1.",
        "Cancel order A-1 once it ships",
        "Cancel order A-1 tomorrow",
        "Cancel order A-1. Actually, wait.",
        "Cancel order A-1, but not yet",
        "Cancel order A-1 or A-2",
        "Cancel the invoice for order A-1",
        "Cancel customer C-1",
        "Suppose you cancel order A-1",
        "When the customer confirms, cancel order A-1",
        "Cancel order A-1. That was a test.",
        "Email ada@example.com saying hello and cancel order A-1",
        "Send an email to ada@example.com that explains the delay",
        "Send an email to ada@example.com to apologise",
        "I cancelled order A-1",
        "Look up customer C-1",
        "Email ada@example.com saying hello, but don't send it yet",
        "Email ada@example.com saying hello when the build ends",
        "Email ada@example.com the weather in Oslo",
        "Email ada@example.com saying hello. Hold off for now.",
        "Email ada@example.com saying something nice",
        "Email ada@example.com saying sorry but show me first",
        "Email ada@example.com that report from yesterday",
        "Cancel order A-1. I take that back.",
        "Here is what I would type. Cancel order A-1.",
    ],
)
def test_nothing_is_changed_without_a_plain_order(question):
    results = {"get_customer": "Her last order is order A-1"}
    rounds = run(question, [*SHOP, WEATHER, CANCEL, EMAIL], results=results)[0]
    assert not {call[0] for calls in rounds for call in calls} & {"cancel_order", "send_email"}


@pytest.mark.parametrize("question", ["Cancel order A-1", "Could you cancel A-1, please? It arrived broken."])
def test_a_plain_order_is_carried_out(question):
    assert run(question, [*SHOP, CANCEL])[0] == [[("cancel_order", "A-1")]]


@pytest.mark.parametrize(
    ("name", "description"),
    [("frob_order", "Frob an order."), ("get_order", "Fetch an order and mark it as seen."), ("order", "")],
)
def test_a_tool_changes_something_unless_it_plainly_only_reads(name, description):
    assert run("Where is order A-1?", [tool(name, description, order_id="string")])[0] == []


@pytest.mark.parametrize(("verdict", "count"), [('{"eligible": true}', 2), ('{"eligible": false}', 1)])
def test_a_check_that_the_description_asks_for_comes_first_and_has_to_pass(verdict, count):
    check = tool("check_policy", "Check the policy. Call this before cancel_order.", order_id="string")
    rounds = run("Cancel order A-1", [CANCEL, check], results={"check_policy": verdict})[0]
    assert rounds == [[("check_policy", "A-1")], [("cancel_order", "A-1")]][:count]


def test_an_example_id_in_one_tool_keeps_another_from_changing_the_wrong_thing():
    order = tool("get_order", "Look up an order.", order_id="string")
    order["input_schema"]["properties"]["order_id"]["description"] = "Such as A-100."
    assert run("Cancel C-48", [order, CANCEL])[0] == []
    assert run("Cancel A-48", [order, CANCEL])[0] == [[("cancel_order", "A-48")]]


def test_a_condition_in_the_system_prompt_stops_a_change():
    assert run("Cancel order A-1", [CANCEL], system="Never cancel an order that has shipped.")[0] == []


def test_a_call_that_is_written_out_is_made_as_written():
    tools = [tool("refund", order="string", amount="number"), tool("x-1", **{"from": "array"})]
    question = 'refund(order="A-1, if (not) late", amount=30), then x-1(from=[true, null]) and refund("B", 2)'
    calls = [("refund", "A-1, if (not) late", 30), ("x-1", [True, None]), ("refund", "B", 2)]
    assert run(question, tools)[0] == [calls]


def test_a_tool_that_is_named_is_called():
    tools = [WEATHER, tool("frob", "Frobnicate a city.", city="string"), tool("ping")]
    assert run("Use the frob tool on Oslo", tools)[0] == [[("frob", "Oslo")]]
    assert run("Call cancel_order with order_id A-1", [CANCEL])[0] == [[("cancel_order", "A-1")]]
    assert run("Use the ping tool", tools)[0] == [[("ping",)]]


def test_the_description_counts_for_more_than_the_name():
    question = "What is the weather in Oslo?"
    assert run(question, [WEATHER | {"name": "tool_a"}])[0] == [[("tool_a", "Oslo")]]
    for description in ("Order a pizza.", "Find the price of a pizza."):
        assert run(question, [WEATHER | {"description": description}])[0] == []


NAMES = st.from_regex(r"[a-zA-Z0-9_-]{1,12}", fullmatch=True)
TYPES = st.sampled_from(["string", "integer", "number", "boolean", "array", "object"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    NAMES, st.sampled_from(["", "Get it.", "Delete it. Only with approval."]), st.dictionaries(NAMES, TYPES)
)
def test_the_wording_that_a_decline_shows_does_work(name, description, types):
    tools = [tool(name, description, **types)]
    rounds, text, _ = run("Compose a sonnet on autumn", tools)
    assert not rounds
    assert LIMIT in text
    _, _, messages = run(text.partition("A wording that works: ")[2], tools)
    (call,) = [block for block in messages[1]["content"] if block["type"] == "tool_use"]
    assert (call["name"], list(call["input"])) == (name, list(types))


def test_the_wording_that_a_decline_shows_works_without_tools():
    assert run(run("Write a poem")[1].partition("A wording that works: ")[2])[1] == "any text"


def test_a_tool_that_changes_things_needs_its_verb():
    delete = tool("delete_note", "Delete a note.", note_id="string")
    assert run("What is in note-004?", [delete])[0] == []
    assert run("Remove note-004", [*NOTES, delete])[0] == [[("delete_note", "note-004")]]


def test_a_sum_is_worked_out_one_operator_at_a_time():
    tools = [tool(name, x="number", y="number") for name in ("divide", "add")]
    assert run("What is (3 + 5) / 4?", tools)[0] == [[("add", 3, 5)], [("divide", 8, 4)]]
    assert run("Add 3 and 5, then divide that by 2.", tools)[0] == [[("add", 3, 5)], [("divide", 8, 2)]]
    assert run("Now divide that by 2", tools, run("Add 3 and 5", tools)[2])[0] == [[("divide", 8, 2)]]
    assert run("Subtract 3 from ten", [tool("subtract", x="number", y="number")])[0] == [
        [("subtract", 10, 3)]
    ]


@pytest.mark.parametrize(
    ("error", "tried"),
    [
        ("Timed out. Try again.", ["Olso", "Olso"]),
        ("No such city. Trying again will not help.", ["Olso"]),
        ("failed", ["Olso"]),
        ("No station in Olso. Did you mean Oslo?", ["Olso", "Oslo"]),
        ("Unknown city 'Olso'. Try 'Oslo'.", ["Olso", "Oslo"]),
        ("Olso not found, use Oslo instead", ["Olso", "Oslo"]),
        ("No such city. The nearest name is Oslo.", ["Olso", "Oslo"]),
        ("Unknown city. Try Oslo or Lima.", ["Olso"]),
        ("No such city. Did you mean 'Oslo'?", ["Olso", "Oslo"]),
    ],
)
def test_an_error_is_retried_once_if_that_may_help_and_then_reported(error, tried):
    rounds, text, _ = run("Weather in Olso?", [WEATHER], results={"get_weather": error}, is_error=True)
    assert rounds == [[("get_weather", city)] for city in tried]
    assert f"failed: {error}" in text


def after(question, *attempts):
    """The answer to a question once these calls have been made, each in a round of its own."""
    messages = [{"role": "user", "content": question}]
    for index, (name, arguments, error) in enumerate(attempts):
        call = {"type": "tool_use", "id": f"t{index}", "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": f"t{index}", "content": error or "4C"}
        messages.append({"role": "assistant", "content": [call]})
        messages.append({"role": "user", "content": [result | {"is_error": bool(error)}]})
    request = {"model": "claude-haiku-4-5", "max_tokens": 400, "messages": messages, "tools": [WEATHER]}
    return reply(request)["content"][0]["text"]


def test_a_call_that_another_model_worded_is_not_made_again():
    text = after("Weather in SF?", ("get_weather", {"city": "San Francisco"}, ""))
    assert text == "get_weather(San Francisco) returned: 4C"


def test_a_failure_is_not_hidden_by_a_success_for_something_else():
    attempts = ("get_weather", {"city": "Atlantis"}, "Unknown"), ("get_weather", {"city": "Oslo"}, "")
    assert "get_weather(Atlantis) failed" in after("Weather in Atlantis and Oslo?", *attempts)


@pytest.mark.parametrize("question", ["What is the forecast for Oslo?", "Rain in Oslo tomorrow?"])
def test_a_tool_is_not_used_for_what_its_description_rules_out(question):
    today = WEATHER | {"description": "Get the weather. Do not use it for forecasts."}
    rounds, text, _ = run(question, [today])
    assert not rounds
    assert LIMIT in text
    assert run("Rain in Oslo?", [today])[0] == [[("get_weather", "Oslo")]]


SIMILAR = [
    CLOCK,
    WEATHER,
    *SHOP,
    tool("cancel_order", order_id="string"),
    tool("get_humidity", city="string"),
    tool("get_price", product="string"),
    tool("tool_b", "Finds the population of a city.", x="string"),
    tool("read_file", path="string"),
    tool("list_files", directory="string"),
    tool("wikipedia", "Look up a topic on Wikipedia.", query="string"),
]


@pytest.mark.parametrize(
    ("question", "call"),
    [
        ("How humid is Manila?", ("get_humidity", "Manila")),
        ("how much is the blue mug", ("get_price", "blue mug")),
        ("How many people live in Lagos?", ("tool_b", "Lagos")),
        ("List the files in /srv", ("list_files", "/srv")),
        ("Who was Ada Lovelace?", ("wikipedia", "Ada Lovelace")),
    ],
)
def test_the_choice_among_many_tools_survives_rewording(question, call):
    assert run(question, SIMILAR)[0][0] == [call]


@pytest.mark.parametrize(
    ("system", "called"),
    [
        ("Ask before calling get_user.", ["get_weather"]),
        ("Never use get_weather.", []),
        ("Do not call any tools.", []),
        ("Never use get_weather twice.", ["get_weather"]),
        ("Never answer without using tools.", ["get_weather"]),
        ("Once you have a result, do not call any tools.", ["get_weather"]),
    ],
)
def test_the_system_prompt_can_forbid_a_tool(system, called):
    rounds = run("Weather in Oslo?", [WEATHER, tool("get_user")], system=system)[0]
    assert [calls[0][0] for calls in rounds] == called


@pytest.mark.parametrize(
    ("question", "system"),
    [
        ("What is the weather in the capital of Peru?", ""),
        ("Call get_capital for Peru, then call get_weather with the result.", ""),
    ],
)
def test_a_result_becomes_the_next_argument(question, system):
    tools = [tool("get_capital", country="string"), WEATHER]
    rounds = run(question, tools, results={"get_capital": "Lima"}, system=system)[0]
    assert rounds == [[("get_capital", "Peru")], [("get_weather", "Lima")]]


def test_two_lookups_share_a_value_that_a_result_does_not_replace():
    rounds = run("Weather and time in Seoul?", [WEATHER, CLOCK], results={"get_weather": "Rain, 9C"})[0]
    assert sorted(rounds) == [[("get_time", "Seoul")], [("get_weather", "Seoul")]]


def test_a_remark_on_how_to_answer_asks_for_no_second_call():
    question = "Weather in Oslo? Describe the weather in one word for Alice."
    assert run(question, [WEATHER])[0] == [[("get_weather", "Oslo")]]


def test_a_note_after_the_results_does_not_replace_the_question():
    messages = run("Weather in Oslo?", [WEATHER])[2][:3]
    messages[2]["content"].append({"type": "text", "text": "Keep it short."})
    body = reply({"model": "claude-haiku-4-5", "max_tokens": 100, "messages": messages, "tools": [WEATHER]})
    assert "Rain over Oslo" in body["content"][0]["text"]


@pytest.mark.parametrize(
    "unit", ["a", " ", "'a ", "1 + ", "Oslo, ", "a.", "a-", "weather in X. ", "a@", "(", "my a and "]
)
def test_a_huge_question_is_read_quickly(unit):
    request = {"model": "claude-sonnet-5", "max_tokens": 100, "tools": [WEATHER, EMAIL, *SHOP, *NOTES]}
    started = time.process_time()
    reply(request | {"messages": [{"role": "user", "content": f"Weather in {unit * 50_000}?"}]})
    assert time.process_time() - started < 1


@pytest.mark.parametrize(
    "stamp", ["[09:00]", "(9:05 pm)", "[2027-03-09 09:00:12]", "[Time: 09:00 UTC]:", "[2027-03-09T09:00:12Z]"]
)
@pytest.mark.parametrize("question", ["When does depot D-3 close?", "Cancel order A-1", "Hello"])
def test_a_timestamp_before_a_question_changes_nothing(stamp, question):
    rounds, text, _ = run(f"{stamp} {question}", [*SHOP, CANCEL])
    assert (rounds, text) == run(question, [*SHOP, CANCEL])[:2]
    assert LIMIT not in text


def test_a_condition_in_brackets_is_not_a_timestamp():
    assert run("[not before 09:00] Cancel order A-1", [CANCEL])[0] == []
