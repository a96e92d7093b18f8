import json

from loopkit.kit import Card, Observation, PredictionSpec
from loopkit.lessons import DOCS


def text_that_was_read(seen: Observation) -> str | None:
    if seen.error:
        return "raises" if isinstance(seen.error, AttributeError) else None
    blocks = seen.exchanges[-1].response["content"]
    before, after = (block["text"] for block in blocks if block["type"] == "text")
    return {before: "before", after: "after", before + after: "all"}.get(seen.value)


web_search_reply = PredictionSpec(
    question="The model writes both before and after a web search, which the API runs. `text` holds:",
    options={
        "The words before the search": "before",
        "The words after the search": "after",
        "All the words, joined together": "all",
        "Nothing: the line raises": "raises",
    },
    topic="03.1",
    rests_on=["API"],
    judge=text_that_was_read,
    explanation=(
        "The whole turn arrives as one list, in the order in which it happened: text, the search, its "
        "result, more text. A reply can have many text blocks, and `next(...)` takes only the first. "
        "The answer is lost, and nothing raises.\n\n"
        "Join every text block, as `text_of` did in notebook 1."
    ),
    misconceptions={
        "after": "The API does not remove the earlier steps. The answer comes after them in the list.",
        "all": "The API does not join text blocks. Your code has to do that.",
        "raises": "The line checks `type` before it reads `text`, so the search blocks do no harm.",
    },
    evidence=(
        "A live model does not always write before it searches. But it often splits its answer into many "
        "text blocks, one for each passage that cites a source, so the first block is still only a part."
    ),
    sources={"Web search": DOCS + "agents-and-tools/tool-use/web-search-tool"},
)


def how_it_was_saved(seen: Observation) -> str | None:
    if isinstance(seen.error, TypeError):
        first_block = seen.exchanges[-1].messages[1]["content"][0]
        text_was_written = first_block["type"] == "text" and "ToolUseBlock" in str(seen.error)
        return "calls only" if text_was_written else "raises"
    if seen.error:
        return None
    blocks = json.loads(seen.value)[1]["content"]
    if not all(isinstance(block, dict) for block in blocks):
        return None
    return "quoted" if any(isinstance(block.get("input"), str) for block in blocks) else "objects"


saved_history = PredictionSpec(
    question="The SDK has just sent `history` as JSON. You pass the same list to `json.dumps`. It:",
    options={
        "Writes each block as an object": "objects",
        "Writes `input` as a quoted string": "quoted",
        "Raises, because of the text block": "raises",
        "Accepts the text block, but raises at the call": "calls only",
    },
    topic="03.2",
    rests_on=["SDK"],
    judge=how_it_was_saved,
    explanation=(
        "The blocks arrived as JSON, but the SDK made objects of them: `TextBlock`, `ToolUseBlock`. The SDK "
        "can convert those to JSON when it sends a request. The `json` module cannot.\n\n"
        "`block.to_dict()` gives you the fields that the server sent, as plain data. You can send those "
        "dicts in a request, so a history that you load from a file is ready to use."
    ),
    misconceptions={
        "objects": "The messages that you wrote are dicts. The blocks inside `reply.content` are not.",
        "quoted": "Some other APIs send arguments as a JSON string. Here `input` is already a dict.",
        "calls only": "A text block is not a string. It is an SDK object, as a call is.",
    },
)


CARDS = [
    Card(
        ["03.1"],
        "`reply.content[0].text` has worked for weeks. Today it raises. What could have arrived?",
        "A call or a thinking block at the start, or no blocks at all. "
        "Choose blocks by `type`, and join all the text.",
    ),
    Card(
        ["03.1"],
        "After you add web search, users see only the first words of each answer. What do you check?",
        "Whether the code reads only the first text block. A reply can have many, so join them all.",
    ),
    Card(
        ["03.2"],
        "The SDK can send your history, but `json.dumps(messages)` raises `TypeError`. Why?",
        "The assistant turns hold the SDK's block objects. Convert each with `to_dict()` before saving.",
    ),
    Card(
        ["03.2"],
        "After you turn thinking on, a 400 says `thinking.signature: Field required`. What did the loop do?",
        "It rebuilt the blocks from the fields that it knew. Send `reply.content` back as it came.",
    ),
]
