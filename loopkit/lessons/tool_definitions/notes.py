from loopkit.lessons import DOCS
from loopkit.primm.question import Notes, Seen

# Wide, because live models differ in their tokenizers and in the size of their tool instructions.
BANDS = {10: range(5, 13), 15: range(13, 35), 100: range(35, 250), 600: range(250, 1200)}


def nearest_count(seen: Seen) -> int | None:
    return next((option for option, band in BANDS.items() if seen.value in band), None)


first_notes = Notes(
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


def fate_of_the_tool(seen: Seen) -> str | None:
    if not seen.exchanges:
        return "not sent" if isinstance(seen.error, TypeError) else None
    exchange = seen.exchanges[-1]
    if exchange.status != 200:
        return "rejected" if "input_schema" in exchange.error else None
    return "called" if exchange.stop_reason == "tool_use" else "ignored"


second_notes = Notes(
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
