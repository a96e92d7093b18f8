"""With output_config.format, the reply is JSON that the SDK's messages.parse accepts."""

from typing import Literal

from pydantic import BaseModel

import loopkit
from loopkit.lessons.toolbox import WEATHER_TOOL


class Address(BaseModel):
    city: str


class Contact(BaseModel):
    name: str
    email: str
    age: int | None
    plan: Literal["free", "pro"]
    address: Address
    manager: Address | None = None


def parse(text, **request):
    messages = [{"role": "user", "content": text}]
    return loopkit.simulate().messages.parse(
        model=loopkit.MODEL, max_tokens=500, messages=messages, output_format=Contact, **request
    )


def test_the_text_fills_the_schema():
    reply = parse("Ada Lovelace (ada@example.com), 36, lives in London and wants the pro plan.")
    expected = {"name": "Ada Lovelace", "email": "ada@example.com", "age": 36, "plan": "pro"}
    assert reply.parsed_output == Contact(**expected, address=Address(city="London"))
    assert [block.type for block in reply.content] == ["text"]


def test_what_the_text_lacks_is_null_or_a_placeholder():
    contact = parse("Grace Hopper stopped by.").parsed_output
    assert (contact.name, contact.email, contact.age) == ("Grace Hopper", "<UNKNOWN>", None)
    assert contact.address.city == "<UNKNOWN>"


def test_a_call_that_is_due_comes_first():
    reply = loopkit.simulate().messages.create(
        model=loopkit.MODEL,
        max_tokens=500,
        messages=[{"role": "user", "content": "What is the weather in Oslo?"}],
        tools=[WEATHER_TOOL],
        output_config={
            "format": {
                "type": "json_schema",
                "schema": {"type": "object", "properties": {}, "additionalProperties": False},
            }
        },
    )
    assert reply.stop_reason == "tool_use"
