from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "Two of them", "second": "Raises a `TypeError`"}

CLAIMS = [
    Claim("one reply holds text and a call", "raw", r"'type': 'text'.*'type': 'tool_use'", live=False),
    Claim("each failure has its own cause", "first", r"One moment.*AttributeError.*IndexError"),
    Claim("a call's input is a dict", "filter", r"'get_weather', \{'city': 'Oslo"),
    Claim("the API takes the SDK's blocks back", "history", r"TextBlock.*4"),
    Claim(
        "converted blocks can be saved",
        "second",
        r": Writes each block as an object The verdict follows this run",
        edits={"dumps(history)": "dumps(history, default=lambda block: block.to_dict())"},
    ),
    Claim("thinking breaks the first reader", "investigate", r"✗ raises AttributeError.*✓ right.*✓ right"),
    Claim("lone text suits all three", "investigate", r"(✓ right.*){3}", moves={"thinking": False}),
    Claim(
        "two readers lose a second text quietly",
        "investigate",
        r"(! loses text.*){2}✓ right",
        moves={"second text": True},
    ),
    Claim(
        "only the join survives an empty reply",
        "investigate",
        r"IndexError.*StopIteration.*✓ right ''",
        moves={"text": False, "second text": False},
    ),
    Claim("blocks stored as strings are rejected", "modify", r"at fault.*✗ 400"),
    Claim(
        "to_dict() survives the file",
        "modify",
        r"tool_use.*tool_result.*Reply 1 200",
        edits={"str(block)": "block.to_dict()"},
    ),
]

ALSO_RIGHT = """
from anthropic.types import TextBlock, ToolUseBlock

def split_reply(response):
    words, calls = "", []
    for block in response.content:
        if isinstance(block, TextBlock):
            words += block.text
        elif isinstance(block, ToolUseBlock):
            calls.append(block.model_copy())
    return [words, calls]
"""

IS_CALL = 'block.type == "tool_use"'

WRONG = [
    Wrong(
        "first text only", {'"".join(': "next((", '"text")': '"text"), "")'}, "lost the text after block 1"
    ),
    Wrong("anything not text is a call", {IS_CALL: 'block.type != "text"'}, "That was a thinking block"),
    Wrong("matches by ending", {IS_CALL: 'block.type.endswith("tool_use")'}, "run by the API, not by you"),
    Wrong("first call only", {"text, calls": "text, calls[:1]"}, "every `tool_use` block"),
    Wrong("reads by position", {"return text,": "return response.content[0].text,"}, "`AttributeError`"),
    Wrong("hard-codes the text", {"return text,": 'return "One moment.",'}, "that of the text blocks"),
]
