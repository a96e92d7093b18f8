from pydantic_ai import Agent
from pydantic_ai.capabilities import WebSearch


def get_tide(port: str) -> str:
    """The next high tide at a port."""
    return f"06:12 at {port}"


agent = Agent("anthropic:claude-haiku-4-5", tools=[get_tide], capabilities=[WebSearch()])
print(agent.run_sync("When is high tide at Brest?").output)
