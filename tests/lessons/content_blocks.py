from support.lesson_cases import Claim, Wrong

PREDICTIONS = {"first": "The words before the search", "second": "Raises, because of the text block"}

CLAIMS = [
    Claim("one reply holds text and a call", "raw", r"'type': 'text'.*'type': 'tool_use'", live=False),
    Claim(
        "position fails on all three shapes",
        "attempt",
        r"'tool_use'\] raises AttributeError.*'text'\] raises AttributeError.*\[\] raises IndexError",
    ),
    Claim(
        "a join gets all the words",
        "first",
        r": All the words, joined together This run did not give the usual result",
        edits={"next(": '"".join('},
    ),
    Claim("a call's input is a dict", "filter", r"'get_weather', \{'city': 'Oslo"),
    Claim("json, not the SDK, raises", "second", r"TextBlock is not JSON serializable", live=False),
    Claim(
        "a call raises even when the text is plain data",
        "second",
        r": Accepts the text block, but raises at the call This run did not give the usual result",
        edits={"reply.content}": '[{"type": "text", "text": "One moment."}, *calls]}'},
    ),
    Claim(
        "converted blocks can be saved",
        "second",
        r": Writes each block as an object This run did not give the usual result",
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
    Claim("a call stored as text is rejected", "modify", r"at fault.*✗ 400"),
    Claim(
        "to_dict() survives saving",
        "modify",
        r"tool_use.*tool_result.*Reply 1 200",
        edits={'{"type": block.type, "text": getattr(block, "text", "")}': "block.to_dict()"},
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
    Wrong("first text only", {'"".join(': "next((", '"text")': '"text"), "")'}, "only the first text block"),
    Wrong("anything not text is a call", {IS_CALL: 'block.type != "text"'}, "includes a thinking block"),
    Wrong("matches by ending", {IS_CALL: 'block.type.endswith("tool_use")'}, "The API runs that tool"),
    Wrong("first call only", {"text, calls": "text, calls[:1]"}, "A call is missing"),
    Wrong("reverses the calls", {"text, calls": "text, calls[::-1]"}, "in the order of the reply"),
    Wrong("returns names", {"[block for": "[block.name for"}, "blocks themselves"),
    Wrong("joins with a space", {'"".join': '" ".join'}, "added or removed spaces"),
    Wrong("None for no text", {"return text,": "return text or None,"}, "Both may be empty"),
    Wrong(
        "takes thinking for text",
        {"block.text for": "getattr(block, block.type) for", '== "text"': 'in ("text", "thinking")'},
        "Your text includes the thinking block",
    ),
    Wrong("reads by position", {"return text,": "return response.content[0].text,"}, "`AttributeError`"),
    Wrong("hard-codes the text", {"return text,": 'return "One moment.",'}, "that of the text blocks"),
]
