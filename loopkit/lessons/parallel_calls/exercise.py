import threading
import time
from pathlib import Path

from anthropic.types import ToolUseBlock

from loopkit.kit import Exercise, Trial, blocks_of, can_overlap, expect, expect_equal, say
from loopkit.lessons.loop_checks import lookups, new_answer, new_keys, run_loop, taught_in, text_in
from loopkit.lessons.the_loop.exercise import make as previous

NOTEBOOK = "08-parallel-calls"
# Many short waits, not one deadline: a busy machine then delays the waiting as much as the other handlers.
WAITS, WAIT_SECONDS = 100, 0.002
WAITED = "The other handlers had to wait for the slow first call."
SWAPPED = (
    "The calls have each other's results, and the API would accept that. Handlers finish in any order, so "
    "keep each id with its own call."
)


class SlowFirstCall:
    """A handler whose first key waits for the others. Only this needs handlers to run at the same time."""

    def __init__(self, keys: list[str]) -> None:
        self.slow, self.unfinished, self.overlapped = keys[0], set(keys[1:]), False
        self.caller = threading.get_ident()

    def __call__(self, key: str) -> str:
        if key == self.slow:
            for _ in range(WAITS):
                if self.unfinished:
                    time.sleep(WAIT_SECONDS)
            # Where a browser cannot overlap threads, it is enough that the handler was given one.
            self.overlapped = not self.unfinished if can_overlap() else threading.get_ident() != self.caller
        self.unfinished.discard(key)
        return f"Found {key}."


def one_result_each(trial: Trial) -> None:
    keys = {f"toolu_{trial.random.getrandbits(48):012x}": key for key in new_keys(trial, 5)}
    calls = [
        ToolUseBlock(type="tool_use", id=call_id, name="look_up", input={"key": key})
        for call_id, key in keys.items()
    ]
    look_up = SlowFirstCall(list(keys.values()))
    results = trial.call("run_calls", calls, {"look_up": look_up})
    expected = [
        {"type": "tool_result", "tool_use_id": call_id, "content": f"Found {key}."}
        for call_id, key in keys.items()
    ]
    expect(
        isinstance(results, list)
        and all(isinstance(result, dict) and result.get("type") == "tool_result" for result in results),
        "`run_calls` should return a list of `tool_result` dicts.",
        expected=expected,
        got=results,
    )
    expect(
        len(results) != 1,
        "Five calls to one tool became one result. Identify a call by its id, not by its name.",
    )
    is_shuffled = sorted(map(text_in, results)) == sorted(map(text_in, expected))
    expect_equal(
        {result.get("tool_use_id"): text_in(result) for result in results},
        {result["tool_use_id"]: result["content"] for result in expected},
        SWAPPED if is_shuffled else "Each result needs its call's id, and what its handler returned.",
    )
    expect_equal(len(results), len(calls), "Each call gets one result, and no more.")
    expect(look_up.overlapped, f"{WAITED} Start them all before you wait for any.")


def first_call_is_slowest(trial: Trial) -> None:
    keys, answer = new_keys(trial, 3), new_answer(trial)
    look_up = SlowFirstCall(keys)
    run = run_loop(trial, say(*lookups(keys)), say(answer), look_up=look_up)
    expect_equal(
        [text_in(result) for result in run.results()],
        [f"Found {key}." for key in keys],
        SWAPPED,
    )
    expect_equal(
        sum(block["type"] == "tool_result" for block in blocks_of(run.exchanges[1].messages[-1])),
        3,
        "All the results of one reply belong in one user message. Here is how many the last one held.",
    )
    expect_equal(len(run.ran), 3, "Three calls should run three handlers, once each.")
    expect(
        look_up.overlapped,
        f"{WAITED} `run_agent` should run the calls of a reply at the same time, with `run_calls`.",
    )
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")


def lone_call(trial: Trial) -> None:
    threads, answer = [], new_answer(trial)

    def look_up(key: str) -> str:
        threads.append(threading.get_ident())
        return f"Found {key}."

    run = run_loop(trial, say(*lookups(new_keys(trial, 1))), say(answer), look_up=look_up)
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")
    expect(
        threads == [threading.get_ident()],
        "A single call ran on another thread, where a `sqlite3` connection would fail. When a reply holds "
        "one call, run its handler directly.",
    )


make = Exercise(
    name=NOTEBOOK,
    needs=[*previous.needs, "run_calls"],
    checks=[
        *taught_in(NOTEBOOK, {"`run_calls` gives five calls five results": one_result_each}),
        *previous.checks,
        *taught_in(
            NOTEBOOK,
            {
                "Handlers run at the same time, and each result keeps its id": first_call_is_slowest,
                "A single call runs on the caller's thread": lone_call,
            },
        ),
    ],
    hints=[
        "Inside `run_calls`, write a function `answer(call)` that runs one handler and returns the whole "
        "`tool_result` dict. Then each result always has the right id.",
        "With one call, return `[answer(calls[0])]`. With more, use `with ThreadPoolExecutor() as pool:` and "
        "return `list(pool.map(answer, calls))`.",
        "In `run_agent`, get `calls` from `split_reply(reply)`. Add the assistant turn, and then a user "
        "message whose content is `run_calls(calls, handlers)`.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
