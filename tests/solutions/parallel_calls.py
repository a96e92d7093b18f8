from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

MAP = "return list(pool.map(answer, calls))"

WRONG = [
    Wrong(
        "keyed by tool name",
        {MAP: "return list(pool.map(answer, {call.name: call for call in calls}.values()))"},
        "became one result",
    ),
    Wrong(
        "ids zipped with finishing order",
        {
            "import ThreadPoolExecutor": "import ThreadPoolExecutor, as_completed",
            MAP: "finished = as_completed([pool.submit(answer, call) for call in calls])\n"
            '        return [f.result() | {"tool_use_id": call.id} for call, f in zip(calls, finished)]',
        },
        "each other's results",
    ),
    Wrong(
        "waits after each submit",
        {MAP: "return [pool.submit(answer, call).result() for call in calls]"},
        "Only one handler was ever running",
    ),
    Wrong(
        "a message for each result",
        {'{"role": "user", "content": results}]': '*({"role": "user", "content": [r]} for r in results)]'},
        "belong in one user message",
    ),
    Wrong(
        "answers the first call", {"run_calls(calls, handlers)": "run_calls(calls[:1], handlers)"}, "a 400"
    ),
]
