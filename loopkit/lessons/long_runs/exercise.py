from copy import deepcopy
from pathlib import Path
from typing import Any

from anthropic.types import RedactedThinkingBlock, TextBlock, ThinkingBlock, ToolUseBlock

from loopkit.kit import (
    Attempt,
    Block,
    Check,
    Exercise,
    Json,
    Mistake,
    Trial,
    as_json,
    blocks_of,
    call,
    expect,
    expect_equal,
    faults,
    input_tokens,
    say,
    thinking,
)
from loopkit.lessons.toolbox import WEATHER_TOOL

SETTINGS: Json = {"model": "claude-sonnet-5-6", "max_tokens": 500, "tools": [WEATHER_TOOL]}
CITIES = ["Oslo", "Lima", "Accra", "Cairo", "Quito", "Hanoi", "Perth", "Dakar"]
THINKING = ("thinking", "redacted_thinking")
SDK_BLOCKS: dict[str, Any] = {"thinking": ThinkingBlock, "text": TextBlock, "tool_use": ToolUseBlock}
ADVICE = {
    "`thinking`": (
        "Remove every thinking block from the messages that you keep, before you pass them to `count`."
    ),
    "tool_result": "You kept a result, but removed its call. Cut only where a question begins.",
}


def chat(trial: Trial) -> list[Json]:
    """Six questions of four messages each."""
    messages: list[Json] = []

    def exchange(content: object, block: Block) -> Json:
        messages.append({"role": "user", "content": content})
        reply = say(thinking(""), block).respond({**SETTINGS, "messages": messages})  # Signed, but not sent.
        messages.append({"role": "assistant", "content": reply["content"]})
        return dict(reply["content"][-1])

    for city in trial.random.sample(CITIES, 6):
        asked = exchange(f"What is the weather in {city}?", call("get_weather", city=city))
        exchange([{"type": "tool_result", "tool_use_id": asked["id"], "content": "21C"}], "It is 21C.")
    return messages


def count(messages: list[Any]) -> int:
    """As `count_tokens` with a new question added. It sends no request, so it has no limit on its use."""
    request = as_json({**SETTINGS, "messages": [*messages, {"role": "user", "content": "Hello"}]})
    for fault in faults(request):
        advice = next((text for sign, text in ADVICE.items() if sign in fault.message), "")
        raise Mistake(f"The API rejects these messages. {advice}\n\nIt says: {fault.message}")
    return input_tokens({"messages": request["messages"][:-1]})


def outline(messages: list[Any]) -> list[Json]:
    """Each message as the API reads it, without its thinking."""
    return [
        {**message, "content": [b for b in blocks_of(message) if b["type"] not in THINKING]}
        for message in as_json(messages)
    ]


def attempt_fit(trial: Trial, history: list[Any], budget: int) -> Attempt:
    given = deepcopy(history)
    attempt = trial.attempt("fit", given, budget, count)
    expect(given == history, "You changed the caller's `history`, or a message in it. Build new ones.")
    return attempt


def fitted(trial: Trial, history: list[Any], budget: int) -> list[Any]:
    kept = attempt_fit(trial, history, budget).result()
    expect(isinstance(kept, list), "Return a list of messages.", expected=["..."], got=kept)
    return list(kept)


def expect_cut(trial: Trial, history: list[Any], budget: int, start: int, advice: str) -> None:
    kept = fitted(trial, history, budget)
    count(kept)
    kinds = {block["type"] for message in as_json(kept) for block in blocks_of(message)}
    expect(kinds.isdisjoint(THINKING), "Remove the blocks of both types: `thinking` and `redacted_thinking`.")
    expect(len(kept) == len(history) - start, advice, expected=outline(history[start:]), got=outline(kept))
    expect_equal(
        outline(kept),
        outline(history[start:]),
        "Keep the newest messages. Remove only their thinking blocks.",
    )


def size_from(history: list[Any], start: int) -> int:
    return input_tokens({"messages": outline(history[start:])})


def leaves_what_fits(trial: Trial) -> None:
    history = chat(trial)
    for budget in (10 * count(history), count(history)):
        kept = as_json(fitted(trial, history, budget))
        expect(kept == history, "This history is within the budget. Return it unchanged, with its thinking.")
    expect_equal(fitted(trial, [], 100), [], "An empty history stays empty.")


def trims_to_half(trial: Trial) -> None:
    history = chat(trial)
    advice = (
        "Keep as many of the newest questions as fit in half of the budget. Count their messages after you "
        "remove the thinking blocks."
    )
    two = size_from(history, 16)
    for budget, start in [(2 * two, 16), (2 * two - 2, 20), (2 * size_from(history, 13), 16)]:
        expect_cut(trial, history, budget, start, advice)


def reads_every_form(trial: Trial) -> None:
    history: list[Any] = chat(trial)
    for message in history[1::2]:
        message["content"] = [SDK_BLOCKS[block["type"]](**block) for block in message["content"]]
    history[-1]["content"].insert(0, RedactedThinkingBlock(type="redacted_thinking", data="c2VjcmV0"))
    del history[-1]["content"][1]
    budget = 2 * size_from(history, 16)
    error = attempt_fit(trial, history, budget).error
    expect(
        not isinstance(error, TypeError | AttributeError),
        "Your loop stores a reply's blocks as SDK objects, and results as dicts. `dict(block)` gives you a "
        "dict for either kind.",
    )
    expect_cut(trial, history, budget, 16, "Blocks that are SDK objects should give the same cut as dicts.")


def finds_every_question(trial: Trial) -> None:
    history = outline(chat(trial))
    history[14]["content"].append({"type": "text", "text": "Please be brief."})
    history[15]["content"] = "It is warm."
    advice = "A question holds no `tool_result`. Its content can be a list of blocks."
    expect_cut(trial, history, 2 * size_from(history, 14), 16, advice)
    del history[19]
    advice = "A run that failed can end with its results. The user message after those is a question."
    expect_cut(trial, history, 2 * size_from(history, 19), 19, advice)


def keeps_a_run_whole(trial: Trial) -> None:
    for index, role, text, advice in [
        (19, "user", "Please continue.", "The loop's own “Please continue.” is not a question."),
        (20, "assistant", "It is dry too.", "A pause leaves two replies in a row. Neither is a question."),
    ]:
        history = outline(chat(trial))
        history.insert(index, {"role": role, "content": text})
        expect_cut(trial, history, 2 * size_from(history, index), 21, advice)
    expect(
        isinstance(attempt_fit(trial, history[:3], 1).error, ValueError),
        "This history has one question, at index 0, and is over the budget. Raise `ValueError`.",
    )


def keeps_the_newest_or_raises(trial: Trial) -> None:
    history = chat(trial)
    newest = size_from(history, 20)
    advice = (
        "The newest question and its messages need more than half of the budget, but they fit in the whole "
        "budget. Return only those messages."
    )
    expect(not isinstance(attempt_fit(trial, history, newest).error, ValueError), advice)
    expect_cut(trial, history, newest, 20, advice)
    attempt = attempt_fit(trial, history, newest - 1)
    if not isinstance(attempt.error, ValueError):
        attempt.result()
        raise Mistake(
            "The newest question and its messages need more than the whole budget. Raise `ValueError`."
        )


make = Exercise(
    name="long-runs",
    needs=["fit"],
    checks=[
        Check("A history that fits is unchanged", leaves_what_fits),
        Check("A longer history is trimmed to half of the budget, and is still valid", trims_to_half),
        Check("Blocks can be SDK objects", reads_every_form),
        Check("A cut is always at a question", finds_every_question),
        Check("The newest question is never dropped", keeps_the_newest_or_raises),
        Check("A cut is never in the middle of a run", keeps_a_run_whole),
    ],
    hints=[
        "First handle the history that fits. Then remove the thinking from every message.",
        "List the indexes of the questions. For each index, oldest first, count the messages from there to "
        "the end. Stop at the first index where they fit.",
        '`{**message, "content": kept}` makes a new message. A `content` that is a string has no blocks.',
    ],
    solution=Path(__file__).with_name("solution.py"),
)
