from solutions import Wrong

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
