"""A finished chat for the learner to trim."""

from loopkit.kit import Json
from loopkit.lessons.toolbox import get_weather


def weather_chat(*cities: str) -> list[Json]:
    """Four messages for each city: the question, the call, its result and the answer."""
    messages: list[Json] = []
    for number, city in enumerate(cities):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": "get_weather", "input": {"city": city}}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": get_weather(city)}
        messages += [
            {"role": "user", "content": f"What is the weather in {city}?"},
            {"role": "assistant", "content": [call]},
            {"role": "user", "content": [result]},
            {"role": "assistant", "content": f"It is {get_weather(city)}."},
        ]
    return messages
