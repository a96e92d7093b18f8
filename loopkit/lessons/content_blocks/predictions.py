import json

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def exceptions_raised(seen: Observation) -> int:
    return sum(isinstance(outcome, Exception) for outcome in seen.value)


first_prediction = PredictionSpec(
    question=(
        "One reply is text and then a call, one is a call alone, and one is empty. "
        "`content[0].text` raises on:"
    ),
    options={"None of them": 0, "One of them": 1, "Two of them": 2, "All of them": 3},
    topic="03.1",
    rests_on=["SDK", "staged"],
    judge=exceptions_raised,
    explanation=(
        "The line makes two bets: that there is a first block, and that it is text. The lone call loses "
        "the second, and the empty reply loses the first. Plain chat almost always wins both, which is "
        "how the line gets through testing and fails on the day you add a tool or turn on thinking.\n\n"
        "Where it did work, it gave you the model's opening remark and hid the call behind it."
    ),
    misconceptions={
        0: "A missing field is not `None`, and nothing pads an empty list. Each of those raises.",
        1: "The empty list fails, and so does the lone call: it has no `text`, and none is put before it.",
        3: "A call does not displace text. When the model writes both, each gets a block of its own.",
    },
    sources={"Messages API reference": DOCS + "api/messages"},
)


def how_it_was_saved(seen: Observation) -> str | None:
    if seen.error:
        return "raises" if isinstance(seen.error, TypeError) else None
    blocks = json.loads(seen.value)[1]["content"]
    if all(isinstance(block, str) for block in blocks):
        return "strings"
    return "quoted" if any(isinstance(block.get("input"), str) for block in blocks) else "objects"


second_prediction = PredictionSpec(
    question="The SDK has just sent `history` as JSON. You pass the same list to `json.dumps`. It:",
    options={
        "Writes each block as an object": "objects",
        "Writes `input` as a quoted string": "quoted",
        "Raises a `TypeError`": "raises",
        "Writes each block as plain text": "strings",
    },
    topic="03.2",
    rests_on=["SDK"],
    judge=how_it_was_saved,
    explanation=(
        "The blocks arrived as JSON, but the SDK made objects of them: `TextBlock`, `ToolUseBlock`. It "
        "knows how to turn those back when it sends a request. The `json` module does not.\n\n"
        "`block.to_dict()` gives you the fields that the server sent, as plain data. The API takes "
        "either form, so a history that you load from disk needs no converting back."
    ),
    misconceptions={
        "objects": "The messages that you wrote are dicts. The blocks inside `reply.content` are not.",
        "quoted": "Some other APIs send arguments as a JSON string. Here `input` is already a dict.",
        "strings": "`json.dumps` does not fall back on `str()`, and a block is not a kind of string.",
    },
)


CARDS = [
    Card(
        ["03.1"],
        "`reply.content[0].text` has worked for weeks. Today it raises. What could have arrived?",
        "A call or a thinking block in first place, or no blocks at all. "
        "Pick blocks by `type`, and join all the text.",
    ),
    Card(
        ["03.2"],
        "The SDK sends your history happily, but `json.dumps(messages)` raises `TypeError`. Why?",
        "The assistant turns hold the SDK's block objects. Convert each with `to_dict()` before saving.",
    ),
    Card(
        ["03.2"],
        "After you turn thinking on, a 400 says `thinking.signature: Field required`. What did the loop do?",
        "It rebuilt the blocks from the fields that it knew. Send `reply.content` back as it came.",
    ),
]
