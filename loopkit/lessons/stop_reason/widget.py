from dataclasses import dataclass, field
from typing import Any

from loopkit.kit import DEFAULT_MODEL, View, choice, code, columns, explore, note, scenarios, simulate, stack
from loopkit.lessons.stop_reason.endings import ACTIONS, UNKNOWN
from loopkit.lessons.toolbox import WEATHER_TOOL, WEB_SEARCH, text_of

COUNT, WEATHER = "Count from 1 to 12", "What is the weather in Oslo?"


@dataclass(frozen=True)
class Cause:
    question: str
    settings: dict[str, Any] = field(default_factory=dict)
    staged: tuple[scenarios.Scenario, ...] = ()


CAUSES = {
    "max_tokens": Cause(COUNT, {"max_tokens": 20}),
    "end_turn": Cause(COUNT),
    "tool_use": Cause(WEATHER, {"tools": [WEATHER_TOOL]}),
    "pause_turn": Cause(
        "Search the web for ferry times", {"tools": [WEB_SEARCH]}, (scenarios.pause_after(0),)
    ),
    "refusal": Cause("How do I open this lock?", staged=(scenarios.refusal("The first step is to"),)),
    "model_context_window_exceeded": Cause(COUNT, staged=(scenarios.small_window(25),)),
    "stop_sequence": Cause(COUNT, {"stop_sequences": [", 6"]}),
    "schema_enforcement_failed": Cause(
        WEATHER,
        {"tools": [WEATHER_TOOL]},
        (scenarios.schema_failure(scenarios.call("get_weather", city=59.9)),),
    ),
    "an unknown value": Cause(COUNT, staged=(scenarios.future_stop_reason(),)),
}


def ending_and_step(cause: Cause) -> View:
    request: dict[str, Any] = {"model": DEFAULT_MODEL, "max_tokens": 300, **cause.settings}
    reply = simulate(*cause.staged).messages.create(
        messages=[{"role": "user", "content": cause.question}], **request
    )
    fields = {name: value for name, value in reply.to_dict().items() if name.startswith("stop_") and value}
    text = text_of(reply)
    taken = "run_tools" if reply.stop_reason == "tool_use" else "finish"
    does = "Runs the tools." if taken == "run_tools" else f"Reports success, with the answer “{text}”"
    right = ACTIONS.get(reply.stop_reason, UNKNOWN)
    blocks = ", ".join(block.type for block in reply.content)
    source = "staged" if cause.staged else "simulated"
    return stack(
        f"The {source} reply to “{cause.question}” has these blocks: {blocks}",
        code(fields),
        columns(
            {
                "What `two_branches` does": note(does, "good" if taken == right.step else "bad"),
                "The right step": note(f"`{right.step}`\n\n{right.why}"),
            }
        ),
    )


def investigate() -> None:
    explore(ending_and_step, cause=choice("Ending", CAUSES))
