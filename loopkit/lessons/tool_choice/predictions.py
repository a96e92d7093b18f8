from loopkit.kit import Card, Observation, PredictionSpec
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


first_prediction = PredictionSpec(
    question="The question needs one lookup, and the cap is six calls. The loop:",
    options={
        "Has its answer after call 1": "answer 1",
        "Has its answer after call 2": "answer 2",
        "Hits the cap after call 6": "cap",
        "Gets a 400 back from call 2": "400",
    },
    topic="10.1",
    rests_on=["API"],
    judge=ending,
    explanation=(
        "The model had what it needed after call 1, but was never allowed to say so. Each request demanded "
        "a tool call, so each reply stopped with `tool_use`. Only the cap ended the run, after six calls "
        "that you pay for and six runs of the tool.\n\n"
        "Force the first request, then go back to `auto`. Switching to `none` would get an answer too, but "
        "it would rule out a second lookup that the question may need."
    ),
    misconceptions={
        "answer 1": "A forced reply is a call and no more. The model has not even seen the result yet.",
        "answer 2": "`any` does not mean once in a conversation. It binds every request that carries it.",
        "400": "Forcing is legal at any point in a conversation, so nothing warns you about this loop.",
    },
    sources={"Define tools": DOCS + "agents-and-tools/tool-use/define-tools"},
)


def change_in_input(seen: Observation) -> str | None:
    auto, forced = seen.value
    sizes = {
        "same": (auto, 0),
        "larger": (auto + 90, 40),
        "smaller": (auto - 90, 40),
        "double": (2 * auto, 150),
    }
    return next((name for name, (size, slack) in sizes.items() if abs(forced - size) <= slack), None)


second_prediction = PredictionSpec(
    question="The same request goes out under `auto`, then under `any`. The second one's input is:",
    options={
        "Exactly the same size": "same",
        "About 90 tokens smaller": "smaller",
        "About twice the size": "double",
        "About 90 tokens larger": "larger",
    },
    topic="10.2",
    rests_on=["API"],
    judge=change_in_input,
    explanation=(
        "The API's own instructions depend on the mode. For Haiku 4.5 the published sizes are 496 tokens "
        "under `auto` or `none`, and 588 under `any` or `tool`.\n\n"
        "That is little money. The point is that a forced model reads a different prompt, and that `none` "
        "saves nothing: the tools are still sent and still billed."
    ),
    misconceptions={
        "same": "Forcing does more than filter the output. It also changes what the model reads.",
        "smaller": "The model has less to decide, but no less to read. Every definition is still there.",
        "double": "The definitions are sent once in any mode. Only the instructions around them grow.",
    },
    differs="It says that `tool_choice` leaves the prompt as it is. Your part stays, but the API's changes.",
    sources={"Pricing": DOCS + "about-claude/pricing"},
)


CARDS = [
    Card(
        ["10.1"],
        "You set `tool_choice` to `any`, and now every run hits the cap. Why?",
        "It applies to each request that carries it, so the model may never answer. "
        "Force the first one only.",
    ),
    Card(
        ["10.2"],
        "You switch from `auto` to `any`. The preamble vanishes, and the input grows by about 90 tokens. "
        "Why?",
        "Forcing changes the tool prompt (496 to 588 tokens on Haiku 4.5), and starts the reply at the call.",
    ),
]
