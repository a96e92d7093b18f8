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
        ("Save a note: buy milk. Then eggs.", "save_note", {"text": "buy milk. Then eggs."}),
        ("Withdraw $1,200.50", "withdraw", {"amount": 1200.5}),
        ("Convert 100 USD to EUR", "convert", {"to_currency": "EUR", "from_currency": "USD", "amount": 100}),
        ("Find flights to Lima from Oslo", "find_flights", {"origin": "Oslo", "destination": "Lima"}),
        ("Forecast for Oslo, 3 days", "get_forecast", {"city": "Oslo", "days": 3}),
        ("Translate 'good day' into French", "translate", {"text": "good day", "language": "French"}),
        ("What is 17 * (3 + 4)?", "calculator", {"expression": "17 * (3 + 4)"}),
        ("How many apples are in stock?", "get_stock", {"product": "apples"}),
        ("Roll a 20-sided die", "roll_dice", {"sides": 20}),
        ("Read docs/plan.md", "read_file", {"path": "docs/plan.md"}),
        ("Call set_mode with mode = quiet please.", "set_mode", {"mode": "quiet"}),
    ],
)
def test_arguments_come_from_the_question(question, name, expected):
    properties = {key: TEXT if isinstance(value, str) else NUMBER for key, value in expected.items()}
    assert inputs(question, name, properties) == [expected]


@pytest.mark.parametrize(
    "question", ["Withdraw 80 twice", "Withdraw 80 and 80", "Make two withdrawals of 80"]
)
def test_a_side_effect_asked_for_twice_is_called_twice(question):
    assert inputs(question, "withdraw", {"amount": NUMBER}) == [{"amount": 80}] * 2


def test_each_clause_keeps_its_own_pair_of_arguments():
    made = inputs(
        "Withdraw 70 from savings and 50 from checking", "withdraw", {"account": TEXT, "amount": WHOLE}
    )
    assert made == [{"account": "savings", "amount": 70}, {"account": "checking", "amount": 50}]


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
