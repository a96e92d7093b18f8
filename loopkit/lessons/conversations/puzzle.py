"""The opening puzzle: three agents, each with one fault that a later notebook explains."""

from collections.abc import Callable

from anthropic.types import Message

from loopkit.kit import DEFAULT_MODEL, View, simulate, stack, table
from loopkit.lessons.toolbox import WEATHER_TOOL, get_weather, text_of

Lookup = Callable[[str], str]


def ask(question: str) -> Message:
    return simulate().messages.create(
        model=DEFAULT_MODEL,
        max_tokens=500,
        tools=[WEATHER_TOOL],
        messages=[{"role": "user", "content": question}],
    )


def cities_in(reply: Message) -> list[str]:
    return [str(block.input["city"]) for block in reply.content if block.type == "tool_use"]


def takes_text_for_the_answer(question: str, lookup: Lookup) -> str:
    return text_of(ask(question))


def never_sends_the_result(question: str, lookup: Lookup) -> str:
    for _ in range(4):
        reply = ask(question)
        if reply.stop_reason == "end_turn":
            return text_of(reply)
        for city in cities_in(reply):
            lookup(city)
    return "Error: too many steps."


def runs_the_first_call_only(question: str, lookup: Lookup) -> str:
    city = cities_in(ask(question))[0]
    return f"{city}: {lookup(city)}"


def outcome(agent: Callable[[str, Lookup], str], question: str) -> tuple[str, str, str]:
    looked_up = []

    def lookup(city: str) -> str:
        looked_up.append(city)
        return get_weather(city)

    answer = agent(question, lookup)
    return question, ", ".join(looked_up) or "nothing", answer


def three_faulty_agents() -> View:
    rows = [
        ("A", *outcome(takes_text_for_the_answer, "What is the weather in Oslo?")),
        ("B", *outcome(never_sends_the_result, "What is the weather in Oslo?")),
        ("C", *outcome(runs_the_first_call_only, "What is the weather in Oslo, Lima and Cairo?")),
    ]
    return stack(
        table(["Agent", "The user asks", "The agent looks up", "The user gets"], rows),
        "All three use the same simulated model.",
    )
