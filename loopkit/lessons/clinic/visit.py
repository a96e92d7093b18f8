"""A chat to put a loop through, and the record of how it went."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from loopkit.kit import DEFAULT_MODEL, Exchange, Json, Scenario, Trial, call, exchanges
from loopkit.lessons.toolbox import HANDLERS, WEATHER_TOOL


@dataclass(frozen=True)
class Visit:
    questions: Sequence[str]
    answer: Sequence[str] = ()  # what the last answer must hold, if there has to be one
    tools: Sequence[Json] = (WEATHER_TOOL,)
    handlers: Mapping[str, Callable[..., str]] = field(default_factory=dict)  # beside the toolbox's
    request: Json = field(default_factory=dict)
    history: Sequence[Json] = ()
    scenarios: Sequence[Scenario] = ()
    then: Scenario | None = None
    mishaps: Mapping[int, type[BaseException]] = field(default_factory=dict)  # by tool run, from 1


@dataclass(frozen=True)
class Turn:
    question: str
    ending: Any  # what `ask` returned or raised
    exchanges: Sequence[Exchange]
    tool_runs: Sequence[tuple[str, Json]]


@dataclass(frozen=True)
class Chat:
    turns: Sequence[Turn]
    tool_outputs: Sequence[str]  # as the handlers returned them

    @property
    def exchanges(self) -> list[Exchange]:
        return [exchange for turn in self.turns for exchange in turn.exchanges]

    @property
    def tool_runs(self) -> list[tuple[str, Json]]:
        return [run for turn in self.turns for run in turn.tool_runs]


def past_lookup(call_id: str) -> list[Json]:
    return [
        {"role": "user", "content": "What is the weather in Oslo?"},
        {"role": "assistant", "content": [call("get_weather", city="Oslo") | {"id": call_id}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": "4C"}]},
        {"role": "assistant", "content": "It is 4C."},
    ]


def play(visit: Visit, trial: Trial) -> Chat:
    """Put each question to the trial's `ask`, in one chat, and continue whatever it raises."""
    client = trial.client(*visit.scenarios, then=visit.then)
    functions = {**HANDLERS, **visit.handlers}
    runs: list[tuple[str, Json]] = []
    outputs: list[str] = []

    def run_tool(name: str, /, **arguments: Any) -> Any:
        runs.append((name, arguments))
        if mishap := visit.mishaps.get(len(runs)):
            raise mishap
        outputs.append(functions[name](**arguments))
        return outputs[-1]

    handlers = {name: partial(run_tool, name) for name in functions}
    request = {"model": DEFAULT_MODEL, "max_tokens": 500, "tools": list(visit.tools)} | visit.request
    messages = deepcopy(list(visit.history))
    turns = []
    for question in visit.questions:
        sent, ran = len(exchanges(client)), len(runs)
        try:
            attempt = trial.attempt("ask", client, messages, question, handlers, **deepcopy(request))
            ending = attempt.error or attempt.value
        except KeyboardInterrupt as cancel:
            if KeyboardInterrupt not in visit.mishaps.values():
                raise
            ending = cancel
        turns.append(Turn(question, ending, exchanges(client)[sent:], runs[ran:]))
    return Chat(turns, outputs)
