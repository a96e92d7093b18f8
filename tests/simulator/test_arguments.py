"""The arguments that the simulated model reads out of a sentence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopkit.simulator.reply import reply

TEXT, WHOLE, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}


def inputs(question, name, properties, *, forced=False, **schema):
    schema = {"type": "object", "properties": properties, "required": list(properties)} | schema
    request = {
        "model": "claude-haiku-4-5",
        "max_tokens": 4000,
        "messages": [{"role": "user", "content": question}],
        "tools": [{"name": name, "input_schema": schema}],
        "tool_choice": {"type": "any" if forced else "auto"},
    }
    return [block["input"] for block in reply(request)["content"] if block["type"] == "tool_use"]


@pytest.mark.parametrize(
    ("question", "name", "expected"),
    [
        (
            "Email a@example.com saying it works, and thanks",
            "send_email",
            {"to": "a@example.com", "body": "it works, and thanks"},
        ),
        ("Save a note: buy milk. Eggs too.", "save_note", {"text": "buy milk. Eggs too."}),
        ("Withdraw $1,200.50", "withdraw", {"amount": 1200.5}),
        ("Convert 100 USD to EUR", "convert", {"to_currency": "EUR", "from_currency": "USD", "amount": 100}),
        ("Find flights to Lima from Oslo", "find_flights", {"origin": "Oslo", "destination": "Lima"}),
        ("Forecast for Oslo, 3 days", "get_forecast", {"city": "Oslo", "days": 3}),
        ("Translate 'good day' into French", "translate", {"text": "good day", "language": "French"}),
        ("What is 17 * (3 + 4)?", "calculator", {"expression": "17 * (3 + 4)"}),
        ("How many apples are in stock?", "get_stock", {"product": "apples"}),
        ("Roll the 20-sided dice", "roll_dice", {"sides": 20}),
        ("Read docs/plan.md", "read_file", {"path": "docs/plan.md"}),
        ("tokyo weather pls", "get_weather", {"city": "tokyo"}),
        ("Capital of Côte d'Ivoire?", "get_capital", {"country": "Côte d'Ivoire"}),
        ("What is the rating of Blade Runner?", "get_rating", {"title": "Blade Runner"}),
        (
            "What is the population of Trinidad and Tobago?",
            "get_population",
            {"country": "Trinidad and Tobago"},
        ),
        ('Remove "duplicates"', "remove_item", {"item": "duplicates"}),
        ("Restart auth-api", "restart_service", {"service": "auth-api"}),
        ("Pay Comcast $80", "pay_bill", {"payee": "Comcast", "amount": 80}),
        (
            "Transfer 5 from checking to savings",
            "transfer",
            {"source": "checking", "to": "savings", "amount": 5},
        ),
        ("Remind me to call mum at 5pm", "set_reminder", {"text": "call mum", "time": "5pm"}),
        ("Add buy milk to my todo list", "add_todo", {"task": "buy milk"}),
        ("What files are in the src folder?", "list_files", {"directory": "src"}),
        ("Describe the orders table", "describe_table", {"table_name": "orders"}),
        ("Run this: SELECT a, b FROM t", "run_sql", {"query": "SELECT a, b FROM t"}),
        ("Run this Python code: print(1)", "run_python", {"code": "print(1)"}),
        ("Multiply 1,200 by seven", "calculator", {"expression": "1200 * 7"}),
        ("What is 15% of 240?", "calculator", {"expression": "240 * 15 / 100"}),
        ("Call set_mode with mode = quiet please.", "set_mode", {"mode": "quiet"}),
    ],
)
def test_arguments_come_from_the_question(question, name, expected):
    properties = {key: TEXT if isinstance(value, str) else NUMBER for key, value in expected.items()}
    assert inputs(question, name, properties) == [expected]


def test_a_side_effect_asked_for_twice_is_called_twice():
    assert inputs("Withdraw 80 and 80", "withdraw", {"amount": NUMBER}) == [{"amount": 80}] * 2


@pytest.mark.parametrize(
    ("question", "name", "properties"),
    [
        ("Withdraw 20 or 30", "withdraw", {"amount": NUMBER}),
        ("Withdraw 20%", "withdraw", {"amount": NUMBER}),
        ("Withdraw 2.5", "withdraw", {"amount": WHOLE}),
        ("Withdraw 20 three times", "withdraw", {"amount": WHOLE}),
        ("Withdraw 70 from savings and 50 from checking", "withdraw", {"account": TEXT, "amount": WHOLE}),
        ("What is the stock price of Apple?", "get_stock_price", {"ticker": TEXT}),
        ("Get the agenda for next Friday", "get_agenda", {"date": TEXT | {"format": "date"}}),
        ("Query the top five customers", "query_customers", {"sql": TEXT}),
        ("Write a function that sorts a list to sort.py", "write_file", {"path": TEXT, "content": TEXT}),
        ("Email bo@example.com about the delay", "send_email", {"to": TEXT, "body": TEXT}),
        ("Change the volume by 10", "set_volume", {"level": WHOLE}),
        ("Play something relaxing", "play_song", {"title": TEXT}),
        ("Reset the password for everybody", "reset_password", {"username": TEXT}),
        ("Weather in Vancouver, British Columbia?", "get_weather", {"city": TEXT}),
        ("Delete the stale branches", "delete_branch", {"branch": TEXT}),
        ("Restart the slowest server", "restart_server", {"host": TEXT}),
        ("Remove duplicates from the list", "remove_item", {"item": TEXT}),
        ("Remove Bob's song", "remove_song", {"song": TEXT}),
        ("Add salt and pepper to my list", "add_item", {"item": TEXT}),
        ("Create a task called Call me", "create_task", {"title": TEXT}),
        ("Cancel the order for C-1", "cancel_order", {"order_id": TEXT}),
        ("Delete the files in tmp/old", "delete_file", {"path": TEXT}),
        ("Delete *.log", "delete_file", {"path": TEXT}),
        ("Withdraw up to 50", "withdraw", {"amount": NUMBER}),
        ("Pay bill 4471", "pay_bill", {"amount": NUMBER}),
        ("Turn on light L-1", "turn_off_light", {"light_id": TEXT}),
        ("Weather in San francisco", "get_weather", {"city": TEXT}),
    ],
)
def test_a_value_is_taken_whole_or_not_at_all(question, name, properties):
    assert inputs(question, name, properties) == []


CONTACT = {
    "name": TEXT,
    "email": TEXT,
    "age": WHOLE,
    "company": TEXT,
    "plan": {"enum": ["free", "pro"]},
    "wants_demo": {"type": "boolean"},
    "start_date": {"anyOf": [TEXT, {"type": "null"}]},
    "interests": {"type": "array", "items": TEXT},
}


def test_a_forced_record_is_filled_from_a_sentence():
    sentence = (
        "Ada Lovelace (ada@example.com), 36, from Acme wants a demo of the pro plan on 2027-03-01. "
        "Her interests are maths, looms and poetry."
    )
    values = [
        "Ada Lovelace",
        "ada@example.com",
        36,
        "Acme",
        "pro",
        True,
        "2027-03-01",
        ["maths", "looms", "poetry"],
    ]
    assert inputs(sentence, "record_contact", CONTACT, forced=True) == [
        dict(zip(CONTACT, values, strict=True))
    ]


def test_what_the_sentence_lacks_is_left_blank():
    (record,) = inputs(
        "Bob works at Initech and does not want a demo.", "record_contact", CONTACT, forced=True
    )
    assert list(record.values()) == ["Bob", "<UNKNOWN>", 0, "Initech", "free", False, None, []]


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Met Bob Smith, who works at Globex", "Bob Smith"),
        ("Interviewed Li Wei at Globex", "Li Wei"),
        ("Ahmed Khan works for Globex", "Ahmed Khan"),
    ],
)
def test_a_verb_that_opens_the_sentence_is_no_part_of_a_name(sentence, name):
    made = inputs(sentence, "record_contact", {"name": TEXT, "company": TEXT}, forced=True)
    assert made == [{"name": name, "company": "Globex"}]


@pytest.mark.parametrize(
    ("question", "name", "properties", "values"),
    [
        ("I hate it", "classify", {"mood": {"enum": ["positive", "negative"]}}, ["negative"]),
        (
            "What is 8 / 2?",
            "calc",
            {"op": {"enum": ["add", "divide"]}, "a": WHOLE, "b": WHOLE},
            ["divide", 8, 2],
        ),
        ("Call set_alarm with loud = false", "set_alarm", {"loud": {"type": "boolean"}}, [False]),
    ],
)
def test_a_choice_need_not_be_named(question, name, properties, values):
    assert inputs(question, name, properties, forced=True) == [dict(zip(properties, values, strict=True))]


def test_a_schema_that_refers_to_itself_ends():
    (tree,) = inputs("Hello", "plant", {"child": {"$ref": "#"}}, forced=True)
    assert "child" in tree["child"]


KEYS = st.sampled_from(
    ["type", "properties", "items", "required", "enum", "const", "anyOf", "$ref", "city", "id", "text"]
)
LEAVES = st.sampled_from(
    ["string", "integer", "array", "object", "boolean", "#", "#/properties", "city", 1, None]
)
SCHEMAS = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)
PIECES = st.sampled_from(
    ["weather", " in ", "Oslo", ", ", " and ", "A-1", "3", " + ", ": ", "'", "=", "?", ". ", "it", "[", "\n"]
)


@settings(max_examples=200, deadline=None)
@given(
    st.dictionaries(KEYS | st.text(max_size=4), SCHEMAS, max_size=4),
    st.lists(PIECES | st.text(max_size=3), min_size=1),
)
def test_a_forced_call_is_made_whatever_the_schema_and_the_text(properties, pieces):
    made = inputs("".join(pieces), "get_weather", properties, forced=True)
    assert made
    assert all(set(each) == set(properties) for each in made)
