from langchain.agents import create_agent


def get_tide(port: str) -> str:
    """The next high tide at a port."""
    return f"06:12 at {port}"


tools = [get_tide, {"type": "web_search_20250305", "name": "web_search"}]
agent = create_agent("anthropic:claude-haiku-4-5", tools=tools)
state = agent.invoke({"messages": [{"role": "user", "content": "When is high tide at Brest?"}]})
print(state["messages"][-1].text)
