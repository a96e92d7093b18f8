from anthropic.types import ContentBlock, Message, ToolChoiceParam

from loopkit.kit import DEFAULT_MODEL, View, choice, code, columns, explore, note, simulate, stack, table
from loopkit.lessons.toolbox import ORDER_TOOLS, WEATHER_TOOL

MODES: dict[str, ToolChoiceParam] = {
    "auto": {"type": "auto"},
    "any": {"type": "any"},
    "tool: get_order": {"type": "tool", "name": "get_order"},
    "none": {"type": "none"},
}
QUESTIONS = {"a lookup": "What is the weather in Oslo?", "a greeting": "Hello"}
CAVEAT = (
    "Simulated on a model that allows forcing, with thinking off. "
    "Where the simulator writes `<UNKNOWN>`, a real model may invent something plausible."
)


def reply_under(mode: str, question: str) -> Message:
    return simulate().messages.create(
        model=DEFAULT_MODEL,
        max_tokens=500,
        tools=[WEATHER_TOOL, ORDER_TOOLS[0]],
        tool_choice=MODES[mode],
        messages=[{"role": "user", "content": question}],
    )


def written(block: ContentBlock) -> str:
    return f"{block.name}({block.input})" if block.type == "tool_use" else getattr(block, "text", block.type)


def modes_compared(mode: str, question: str) -> View:
    replies = {name: reply_under(name, question) for name in MODES}
    rows = [
        [name, ", ".join(block.type for block in reply.content), reply.stop_reason, reply.usage.input_tokens]
        for name, reply in replies.items()
    ]
    chosen = "\n".join(map(written, replies[mode].content))
    return stack(
        table(["Mode", "Blocks", "`stop_reason`", "Input tokens"], rows, marked=[list(MODES).index(mode)]),
        columns({"You say": code(question), f"The reply under `{mode}`": code(chosen)}),
        note(CAVEAT),
    )


def investigate() -> None:
    explore(modes_compared, mode=choice("Mode", list(MODES)), question=choice("The message is", QUESTIONS))
