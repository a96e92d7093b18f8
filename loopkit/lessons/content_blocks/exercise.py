from pathlib import Path

from anthropic.types import ToolUseBlock

from loopkit.kit import (
    DEFAULT_MODEL,
    Block,
    Check,
    Exercise,
    Trial,
    call,
    expect,
    expect_equal,
    say,
    search,
    thinking,
)

THOUGHT = "Look it up."
NOT_A_CALL = {
    "thinking": "Your list of calls includes a thinking block.",
    "server_tool_use": "Your list includes a `server_tool_use` block. The API runs that tool, not you.",
}


def sentence(trial: Trial) -> str:
    return f"Parcel {trial.random.randrange(1000, 9999)} is on its way. "


def lookup(trial: Trial) -> Block:
    return call("get_order", order_id=f"A-{trial.random.randrange(100, 999)}")


def check_split(trial: Trial, *blocks: Block) -> None:
    response = trial.client(say(*blocks)).messages.create(
        model=DEFAULT_MODEL, max_tokens=500, messages=[{"role": "user", "content": "Where are my parcels?"}]
    )
    texts = [block for block in blocks if isinstance(block, str)]
    wanted = [block for block in response.content if block.type == "tool_use"]
    returned = trial.call("split_reply", response)
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    expect(
        is_pair and isinstance(returned[0], str) and isinstance(returned[1], list),
        "Return two things: the text as a string, and the calls as a list. Both may be empty.",
        expected=("".join(texts), wanted),
        got=returned,
    )
    text, calls = returned
    check_text(text, texts)
    for kind, mistake in NOT_A_CALL.items():
        is_taken = any(getattr(block, "type", None) == kind for block in calls)
        expect(not is_taken, mistake, expected=wanted, got=calls)
    compared = {"expected": wanted, "got": calls}
    are_blocks = all(isinstance(block, ToolUseBlock) for block in calls)
    expect(are_blocks, "The list should hold the `tool_use` blocks themselves, and nothing else.", **compared)
    expect(len(calls) >= len(wanted), "A call is missing. Keep every `tool_use` block.", **compared)
    expect_equal(calls, wanted, "The list should hold each call once, in the order of the reply.")


def check_text(text: str, texts: list[str]) -> None:
    whole = "".join(texts)
    compared = {"expected": whole, "got": text}
    expect(THOUGHT not in text, "Your text includes the thinking block. Use `text` blocks only.", **compared)
    if len(texts) > 1:
        expect(text != texts[0], "You kept only the first text block. Join them all.", **compared)
        expect(text != texts[-1], "You kept only the last text block. Join them all.", **compared)
    is_respaced = text != whole and text.split() == whole.split()
    expect(not is_respaced, 'You added or removed spaces or line breaks. Join with `""`.', **compared)
    expect_equal(text, whole, "The text should be that of the text blocks, in order, with nothing added.")


def search_between_texts(trial: Trial) -> None:
    check_split(trial, sentence(trial), search("strikes"), sentence(trial), lookup(trial))


def text_between_calls(trial: Trial) -> None:
    check_split(trial, lookup(trial), sentence(trial), lookup(trial))


make = Exercise(
    name="03-content-blocks",
    needs=["split_reply"],
    checks=[
        Check("Text, then a call", lambda trial: check_split(trial, sentence(trial), lookup(trial))),
        Check("A call alone", lambda trial: check_split(trial, lookup(trial))),
        Check("No blocks at all", check_split),
        Check("Thinking comes first", lambda trial: check_split(trial, thinking(THOUGHT), sentence(trial))),
        Check("Two text blocks", lambda trial: check_split(trial, sentence(trial), sentence(trial))),
        Check("Two calls, in order", text_between_calls),
        Check("A web search beside a call", search_between_texts),
    ],
    hints=[
        "Go through all of `response.content`, and look at `block.type` before any other field.",
        'Name the two types that you want, `"text"` and `"tool_use"`, and ignore all others.',
        'Use two comprehensions. `"".join(...)` of no blocks is `""`, so an empty reply needs no `if`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
)
