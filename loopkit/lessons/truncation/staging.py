"""A finished chat for the learner to trim."""

from collections.abc import Sequence
from typing import Any

from loopkit.kit import Json, call, say, simulate, thinking
from loopkit.lessons.toolbox import get_weather


def weather_chat(settings: Json, cities: Sequence[str]) -> list[Json]:
    """Four messages for each city: the question, the call, its result and the answer.

    The replies come from the simulator, so their thinking blocks are signed for these settings.
    """
    messages: list[Any] = []

    def exchange(content: object, *staged: Any) -> Any:
        messages.append({"role": "user", "content": content})
        reply = simulate(say(thinking(""), *staged)).messages.create(**settings, messages=messages)
        messages.append({"role": "assistant", "content": reply.to_dict()["content"]})
        return reply.content[-1]

    for city in cities:
        asked = exchange(f"What is the weather in {city}?", call("get_weather", city=city))
        result = {"type": "tool_result", "tool_use_id": asked.id, "content": get_weather(city)}
        exchange([result], f"It is {get_weather(city)}.")
    return messages
