from loopkit.kit import (
    DEFAULT_MODEL,
    Exchange,
    View,
    bars,
    columns,
    exchanges,
    explore,
    simulate,
    slider,
    stack,
    table,
    toggle,
)
from loopkit.lessons.parallel_calls.widget import CITIES, weather_question
from loopkit.lessons.the_loop.solution import run_agent
from loopkit.lessons.toolbox import HANDLERS, WEATHER_TOOL

SETTINGS = {False: "Flag off", True: "Flag on"}
TOKEN_AXIS = 6000


def run_with(lookups: int, flag: bool) -> list[Exchange]:
    client = simulate()
    choice = {"type": "auto", "disable_parallel_tool_use": flag}
    question = weather_question(lookups)
    run_agent(
        client, question, [WEATHER_TOOL], HANDLERS, model=DEFAULT_MODEL, max_tokens=500, tool_choice=choice
    )
    return exchanges(client)


def asked_for(exchange: Exchange) -> str:
    cities = [block["input"]["city"] for block in exchange.response["content"] if block["type"] == "tool_use"]
    return ", ".join(cities) or "none: it answers"


def price_of_the_flag(lookups: int, flag: bool) -> View:
    runs = {label: run_with(lookups, setting) for setting, label in SETTINGS.items()}
    counts = {label: [len(run)] for label, run in runs.items()}
    tokens = {label: [sum(each.usage["input_tokens"] for each in run)] for label, run in runs.items()}
    rows = [
        [number, exchange.usage["input_tokens"], asked_for(exchange)]
        for number, exchange in enumerate(runs[SETTINGS[flag]], start=1)
    ]
    requests = table(["Request", "Input tokens", "Calls in the reply"], rows)
    totals = {
        "Requests": bars(counts, ["requests"], "requests", scale=len(CITIES) + 1),
        "Total input": bars(tokens, ["input"], "tokens", scale=TOKEN_AXIS),
    }
    return stack(columns(totals), columns({f"{SETTINGS[flag]}, request by request (simulated)": requests}))


def investigate() -> None:
    explore(
        price_of_the_flag,
        lookups=slider("Lookups", 1, len(CITIES), 3),
        flag=toggle("disable_parallel_tool_use"),
    )
