from anthropic.types import Message, ToolUseBlock


def split_reply(response: Message) -> tuple[str, list[ToolUseBlock]]:
    text = "".join(block.text for block in response.content if block.type == "text")
    calls = [block for block in response.content if block.type == "tool_use"]
    return text, calls
