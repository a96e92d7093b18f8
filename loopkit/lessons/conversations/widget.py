from anthropic.types import MessageParam

from loopkit.kit import DEFAULT_MODEL, View, bars, choice, explore, note, simulate, slider, stack
from loopkit.lessons.toolbox import text_of

OPENING, FILLER, CLOSING = "My name is Ada.", "I unpacked another box.", "What is my name?"


def chat_costs(turns: int, resend: bool) -> View:
    client = simulate()
    history: list[MessageParam] = []
    tokens = {}
    known = 0
    for turn, text in enumerate([OPENING, *[FILLER] * (turns - 2), CLOSING], start=1):
        history.append({"role": "user", "content": text})
        reply = client.messages.create(
            model=DEFAULT_MODEL, max_tokens=100, messages=history if resend else history[-1:]
        )
        history.append({"role": "assistant", "content": reply.content})
        tokens[f"Request {turn}"] = (known, reply.usage.input_tokens - known)
        known = reply.usage.input_tokens + reply.usage.output_tokens if resend else 0
    answer = text_of(reply)
    return stack(
        note(
            f"The chat starts with “{OPENING}” and ends with “{CLOSING}” The simulated reply is: `{answer}`",
            "good" if "Ada" in answer else "bad",
        ),
        f"{sum(map(sum, tokens.values())):,} input tokens in all",
        bars(tokens, ["sent before", "new"], "tokens", scale=300),
    )


def investigate() -> None:
    explore(
        chat_costs,
        turns=slider("Turns", 2, 14, 8),
        resend=choice("Each request holds", {"the whole history": True, "the newest message only": False}),
    )
