from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

# Wide, because live models differ in their tokenizers and in the size of their tool instructions.
BANDS = {10: range(5, 13), 15: range(13, 35), 100: range(35, 250), 600: range(250, 1200)}


def nearest_count(seen: Observation) -> int | None:
    return next((option for option, band in BANDS.items() if seen.value in band), None)


first_prediction = PredictionSpec(
    question=(
        '"Hello" alone is about 10 input tokens. With `weather_tool` attached and never called, it is about:'
    ),
    options={"10 tokens": 10, "15 tokens": 15, "100 tokens": 100, "600 tokens": 600},
    topic="05.1",
    rests_on=["API"],
    judge=nearest_count,
    explanation=(
        "When a request has tools, the API writes a system prompt that tells the model how to call them, "
        "and puts your definitions in it. On Haiku 4.5 those instructions are 496 tokens. You pay for them "
        "once a request, however many tools there are, and for each definition on top.\n\n"
        "All of it is billed again on every call of a loop. Save by leaving out tools that the task "
        "cannot need, not by starving the descriptions of those it does."
    ),
    misconceptions={
        10: "The model has to read a tool in order to pass it over, so it costs the same unused.",
        15: "The name is not enough to choose by. The description and the schema go to the model too.",
        100: "That covers your JSON, but not the instructions that the API adds around it.",
    },
    sources={"Pricing": DOCS + "about-claude/pricing"},
)


def fate_of_the_tool(seen: Observation) -> str | None:
    if not seen.exchanges:
        return "not sent" if isinstance(seen.error, TypeError) else None
    exchange = seen.exchanges[-1]
    if exchange.status != 200:
        return "rejected" if "input_schema" in exchange.error else None
    return "called" if exchange.stop_reason == "tool_use" else "ignored"


second_prediction = PredictionSpec(
    question=(
        "You define a tool with only a name and a description, and ask a question that needs it. You get:"
    ),
    options={
        "A 400 that asks for a schema": "rejected",
        "A 200, and a call with empty input": "called",
        "A 200, with the tool ignored": "ignored",
        "A `TypeError` before anything is sent": "not sent",
    },
    topic="05.2",
    rests_on=["API"],
    judge=fate_of_the_tool,
    explanation=(
        "A call's `input` is always an object, and each of your tools must say what that object looks "
        'like. "No arguments" is a schema too: `"input_schema": {"type": "object", "properties": {}}`. '
        "In a new cell, add that to `clock` and send the request again.\n\n"
        "In the error's path, `tools.0` is your first tool and `custom` is the API's word for one that "
        "you define yourself."
    ),
    misconceptions={
        "called": "That is what an empty schema gets you. A missing one is not taken to be empty.",
        "ignored": "The API does not skip a bad tool. One faulty definition fails the whole request.",
        "not sent": "A type checker would object, but at run time the SDK sends your dict as it stands.",
    },
    differs="It shows tools with only a name and a description. The API rejects those.",
    sources={"Defining tools": DOCS + "agents-and-tools/tool-use/define-tools"},
)


CARDS = [
    Card(
        ["05.1"],
        "You attach one small tool, and a bare greeting now takes about 600 input tokens. Why so many?",
        "Tools bring a system prompt of their own, 496 tokens on Haiku 4.5. "
        "That and each definition are input on every call, used or not.",
    ),
    Card(
        ["05.2"],
        "A tool takes no arguments, so you gave it only a name and a description. The request is a 400. "
        "What is missing?",
        '`input_schema`, which is always required. `{"type": "object", "properties": {}}` will do.',
    ),
    Card(
        ["05.2"],
        "The model keeps passing a topic to the tool that wants an id. What do you edit first?",
        "The descriptions. Say what each tool does, what it takes, what it returns and when to use the "
        "other one.",
    ),
]
