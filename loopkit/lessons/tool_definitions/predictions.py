from pydantic import ValidationError

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS

# Wide, because live models differ in their tokenizers and in the size of their tool instructions.
BANDS = {10: range(5, 13), 15: range(13, 35), 100: range(35, 250), 600: range(250, 1200)}


def nearest_count(seen: Observation) -> int | None:
    tokens = seen.exchanges[-1].usage["input_tokens"]
    return next((option for option, band in BANDS.items() if tokens in band), None)


unused_tool = PredictionSpec(
    question=(
        '"Hello" alone is about 10 input tokens. With `weather_tool` attached and never called, it is about:'
    ),
    options={"10 tokens": 10, "15 tokens": 15, "100 tokens": 100, "600 tokens": 600},
    topic="05.1",
    rests_on=["API"],
    judge=nearest_count,
    explanation=(
        "When a request has tools, the API adds instructions that tell the model how to call them. On "
        "Haiku 4.5 they are 496 tokens. In every request, you pay for those instructions and for "
        "each definition.\n\n"
        "To save tokens, leave out the tools that the task cannot need. Do not shorten the descriptions "
        "of the others."
    ),
    misconceptions={
        10: "The model reads every definition before it chooses. So you pay for an unused tool too.",
        15: "The model reads more than the name. It also gets the description and the schema.",
        100: "That covers your JSON, but not the instructions that the API adds around it.",
    },
    sources={"Pricing": DOCS + "about-claude/pricing"},
)


def amount_that_arrived(seen: Observation) -> str | None:
    if seen.exchanges[-1].status == 400:
        return "rejected"
    if seen.error:
        return "raises" if isinstance(seen.error, ValidationError) else None
    [call] = seen.exchanges[-1].response["content"]
    return {250: "unchanged", 100: "lowered"}.get(call["input"]["amount"])


amount_over_maximum = PredictionSpec(
    question="The schema allows at most 100, and the model writes a call with 250. Your code gets:",
    options={
        "The call, with an amount of 250": "unchanged",
        "The call, with an amount of 100": "lowered",
        "A 400 that names the amount": "rejected",
        "A validation error from the SDK": "raises",
    },
    topic="05.2",
    rests_on=["SDK", "staged"],
    judge=amount_that_arrived,
    explanation=(
        "The schema is text that the model reads. The model usually follows it, but by default neither "
        "the API nor the SDK compares a call with it.\n\n"
        "So treat `input` as you treat a form that a user filled in. Check every limit that matters in "
        "your own code, before the function runs."
    ),
    misconceptions={
        "lowered": "Nothing corrects a call. You get the arguments as the model wrote them.",
        "rejected": "A 400 reports a fault in your request. Here the fault is in the reply.",
        "raises": "The SDK sends your schema to the API. It does not use it to check the reply.",
    },
    evidence=(
        "The wrong call is staged, because a live model makes this mistake only sometimes. Notebook 10 "
        "shows the option `strict`, which makes the API enforce the types in a schema. With that option, "
        "the API rejects a schema that has `maximum`."
    ),
    sources={
        "Defining tools": DOCS + "agents-and-tools/tool-use/define-tools",
        "Schema rules": DOCS + "build-with-claude/structured-outputs/schema-rules",
    },
)


CARDS = [
    Card(
        ["05.1"],
        "You attach one small tool, and a short greeting now takes about 600 input tokens. Why so many?",
        "The API adds instructions for using tools, 496 tokens on Haiku 4.5. "
        "They and each definition are input in every request, used or not.",
    ),
    Card(
        ["05.2"],
        "A tool's schema limits refunds to 100, and a refund of 250 was paid. Where should the limit be?",
        "In the code that runs the tool. The schema guides the model, and by default nothing enforces it.",
    ),
    Card(
        ["05.2"],
        "A tool takes no arguments, so you gave it only a name and a description. The request is a 400. "
        "What is missing?",
        '`input_schema`, which is always required. Use `{"type": "object", "properties": {}}`.',
    ),
    Card(
        ["05.2"],
        "The model often passes a topic to a tool that needs an id. What do you edit first?",
        "The descriptions. Say what each tool does, what it takes, what it returns and when not to use it.",
    ),
]
