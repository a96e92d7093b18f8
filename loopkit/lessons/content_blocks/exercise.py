from pathlib import Path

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

NOT_A_CALL = {
    "thinking": "That was a thinking block, not a call.",
    "server_tool_use": "`server_tool_use` is run by the API, not by you.",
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
        "Return two things: the text as a string, and the calls as a list.",
        expected=("".join(texts), wanted),
        got=returned,
    )
    text, calls = returned
    if len(texts) > 1:
        expect(text != texts[0], "You lost the text after block 1.", expected="".join(texts), got=text)
    expect_equal(text, "".join(texts), "The text should be that of the text blocks, with nothing added.")
    for kind, mistake in NOT_A_CALL.items():
        is_taken = any(getattr(block, "type", None) == kind for block in calls)
        expect(not is_taken, mistake, expected=wanted, got=calls)
    expect_equal(calls, wanted, "The list should hold every `tool_use` block itself, in the reply's order.")


make = Exercise(
    name="03-content-blocks",
    needs=["split_reply"],
    checks=[
        Check("Text, then a call", lambda trial: check_split(trial, sentence(trial), lookup(trial))),
        Check("A call alone", lambda trial: check_split(trial, lookup(trial))),
        Check("No blocks at all", check_split),
        Check(
            "Thinking comes first", lambda trial: check_split(trial, thinking("Look it up."), sentence(trial))
        ),
        Check("Two text blocks", lambda trial: check_split(trial, sentence(trial), sentence(trial))),
        Check("Two calls, in order", lambda trial: check_split(trial, lookup(trial), lookup(trial))),
        Check(
            "A web search beside a call", lambda trial: check_split(trial, search("strikes"), lookup(trial))
        ),
    ],
    hints=[
        "Go through all of `response.content`, and look at `block.type` before any other field.",
        'Name the two types that you want, `"text"` and `"tool_use"`, and let every other one pass by.',
        'Two comprehensions will do. `"".join(...)` of no blocks is `""`, so an empty reply needs no `if`.',
    ],
    solution=Path(__file__).with_name("solution.py"),
)
