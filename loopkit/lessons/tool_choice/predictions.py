from loopkit.kit import Card, Observation, PredictionSpec, blocks_of
from loopkit.lessons import DOCS

ENDINGS: dict[tuple[str | int | None, ...], str] = {
    ("end_turn",): "answer 1",
    ("tool_use", "end_turn"): "answer 2",
    ("tool_use",) * 6: "cap",
    ("tool_use", 400): "400",
}


def ending(seen: Observation) -> str | None:
    settled = [exchange for exchange in seen.exchanges if exchange.status in (200, 400)]
    return ENDINGS.get(tuple(exchange.stop_reason or exchange.status for exchange in settled))


any_in_a_loop = PredictionSpec(
    question="The question needs one lookup, and the cap is six requests. The loop:",
    options={
        "Has its answer after request 1": "answer 1",
        "Has its answer after request 2": "answer 2",
        "Reaches the cap with no answer": "cap",
        "Gets a 400 back from request 2": "400",
    },
    topic="10.1",
    rests_on=["API"],
    judge=ending,
    explanation=(
        "Every request required a tool call, so every reply stopped with `tool_use`. The model had the "
        "result in request 2, but was not allowed to answer. You paid for six requests, and ran a tool six "
        "times.\n\n"
        "Force only the first request, and then use `auto`."
    ),
    misconceptions={
        "answer 1": "A forced reply holds only a call. The model has not seen the result yet.",
        "answer 2": "`any` does not mean once in a conversation. It applies to every request that has it.",
        "400": "Forcing is valid at any point in a conversation, so nothing warns you about this loop.",
    },
    sources={"Define tools": DOCS + "agents-and-tools/tool-use/define-tools"},
)


def email_in_the_record(seen: Observation) -> str | None:
    last = seen.exchanges[-1]
    if last.status != 200:
        return "rejected" if last.status == 400 else None
    calls = blocks_of(last.response, "tool_use")
    if not calls:
        return "text"
    return "filled" if isinstance(calls[0]["input"].get("email"), str) else "left out"


field_not_in_the_text = PredictionSpec(
    question="The note has no email address. You get:",
    options={
        "A record with no `email` field": "left out",
        "A text that asks for the address": "text",
        "A 400 about the required field": "rejected",
        "A record with a string in `email`": "filled",
    },
    topic="10.2",
    rests_on=["API"],
    judge=email_in_the_record,
    explanation=(
        "Forcing requires a call, and the strict schema requires a string in `email`. So the model must "
        "write one, although the note has none. It may be a placeholder, or an invented address that looks "
        "real.\n\n"
        "A schema controls the shape of a record, not its truth. Give the model a way to say that a value "
        "is missing."
    ),
    misconceptions={
        "left out": "`strict` enforces `required`, so the model cannot leave the field out.",
        "text": "A forced reply has no text. The model cannot ask you anything.",
        "rejected": "The API checks that your request is valid. It does not look for facts in the note.",
    },
    evidence="The simulator always writes a placeholder. What a real model writes varies.",
    sources={"Strict tool use": DOCS + "agents-and-tools/tool-use/strict-tool-use"},
)


CARDS = [
    Card(
        ["10.1"],
        "You set `tool_choice` to `any`, and now every run reaches the cap. Why?",
        "It applies to each request that carries it, so the model is never allowed to answer. "
        "Force only the first request.",
    ),
    Card(
        ["10.2"],
        "Your extracted records fit the schema, but some hold addresses that were not in the text. Why?",
        "The schema required a string, so the model had to write one. Let the field be `null`.",
    ),
    Card(
        ["10.2"],
        "You change to a current model, and your forced extraction gets a 400. What do you use instead?",
        "Structured output: a schema in `output_config.format`, or `messages.parse` with a pydantic class.",
    ),
]
