import anthropic


@anthropic.beta_tool
def get_tide(port: str) -> str:
    """The next high tide at a port."""
    return f"06:12 at {port}"


runner = anthropic.Anthropic().beta.messages.tool_runner(
    model="claude-haiku-4-5",
    max_tokens=1000,
    tools=[get_tide, {"type": "web_search_20250305", "name": "web_search"}],
    messages=[{"role": "user", "content": "When is high tide at Brest?"}],
)
print("".join(block.text for block in runner.until_done().content if block.type == "text"))
