from pathlib import Path
from threading import Semaphore

from anthropic.types import ToolUseBlock

from loopkit.kit import Exercise, Trial, blocks_of, expect, expect_equal, say
from loopkit.lessons.loop_checks import lookups, new_answer, new_keys, run_loop, taught_in, text_in
from loopkit.lessons.the_loop.exercise import make as previous

NOTEBOOK = "08-parallel-calls"
PATIENCE_SECONDS = 0.3  # Spent only when the handlers do not overlap.
SWAPPED = (
    "The calls have each other's results, and the API would accept that. Handlers finish in any order, so "
    "keep each id with its own call."
)


def one_result_each(trial: Trial) -> None:
    keys = {f"toolu_{trial.random.getrandbits(48):012x}": key for key in new_keys(trial, 5)}
    calls = [
        ToolUseBlock(type="tool_use", id=call_id, name="look_up", input={"key": key})
        for call_id, key in keys.items()
    ]
    results = trial.call("run_calls", calls, {"look_up": lambda key: f"Found {key}."})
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
        "Five calls to one tool became one result. A call is told from the others by its id, not its name.",
    )
    is_shuffled = sorted(map(text_in, results)) == sorted(map(text_in, expected))
    expect_equal(
        {result.get("tool_use_id"): text_in(result) for result in results},
        {result["tool_use_id"]: result["content"] for result in expected},
        SWAPPED if is_shuffled else "Each result needs its call's id, and what its handler returned.",
    )
    expect_equal(len(results), len(calls), "Each call gets one result, and no more.")


def first_call_is_slowest(trial: Trial) -> None:
    keys, answer = new_keys(trial, 3), new_answer(trial)
    others_done, overlapped = Semaphore(0), []

    def look_up(key: str) -> str:
        if key == keys[0]:
            overlapped.append(all(others_done.acquire(timeout=PATIENCE_SECONDS) for _ in keys[1:]))
        else:
            others_done.release()
        return f"Found {key}."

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
        all(overlapped),
        "Only one handler was ever running: the others waited for the slow first call. Start them all "
        "before you wait for any, and let `run_agent` use that code.",
    )
    run.answers(answer, "Reply 2 ended with `end_turn`, so the run is done.")


make = Exercise(
    name=NOTEBOOK,
    needs=[*previous.needs, "run_calls"],
    checks=[
        *taught_in(NOTEBOOK, {"`run_calls` gives five calls five results": one_result_each}),
        *previous.checks,
        *taught_in(NOTEBOOK, {"Handlers overlap, and each result keeps its id": first_call_is_slowest}),
    ],
    hints=[
        "Write a small function that takes one call and returns its whole `tool_result` dict. Then an id "
        "and its result never part.",
        "`with ThreadPoolExecutor() as pool:` gives you `pool.map(function, calls)`, which starts every call "
        "at once and yields the results in the order of the calls.",
        "Return `list(pool.map(answer, calls))`. In `run_agent`, `run_calls(calls, handlers)` is the whole "
        "content of the user message.",
    ],
    solution=Path(__file__).with_name("solution.py"),
    follows=previous,
)
