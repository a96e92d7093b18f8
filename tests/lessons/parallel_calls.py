from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "A 200 with the cities right", "second": "An answer with the cities swapped"}

MERGE = {"for result in results:\n    ": "", "[result]}": "results}"}

CLAIMS = [
    Claim("the comments quote the tool's figures", "weather", "23C and raining.*14C and clear"),
    Claim("one reply holds both calls", "batch", "ToolUseBlock.*Oslo.*ToolUseBlock.*Lima"),
    Claim("the 400 points at the skipped call", "only-first", r"at fault ! no result \S+ \S+ \"Lima"),
    Claim("waits in a row add up", "in-a-row", r"2 results in (?!0\.[01] )"),
    Claim("sqlite3 needs its own thread", "own-thread", r"Directly: \[\(1,\)\] In a pool: ProgrammingError"),
    Claim(
        "a batch takes the sum or the longest, for the same tokens",
        "investigate",
        r"One after another: 22 s, ([\d,]+) input.*All at once: 12 s, \1 input",
        moves={"Cities": 6, "Seconds for Oslo": 10},
    ),
    Claim("split results are accepted, with a finding", "modify", r"^(?!.*400).*messages\.3"),
    Claim("the output leaves the fix to the learner", "modify", r"^(?!.*(Fix|append)).*harmful"),
    Claim("merged results draw none", "modify", r"^(?!.*messages\.\d).", edits=MERGE),
]

ALSO_RIGHT = up_to(8)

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
        "Start them all before you wait",
    ),
    Wrong(
        "a message for each result",
        {'{"role": "user", "content": results}]': '*({"role": "user", "content": [r]} for r in results)]'},
        "belong in one user message",
    ),
    Wrong("a pool for one call", {"len(calls) == 1": "False"}, "A single call ran on another thread"),
    Wrong(
        "not used by the loop",
        {"run_calls(calls, handlers)": "[run_calls([call], handlers)[0] for call in calls]"},
        "`run_agent` should run the calls of a reply at the same time",
    ),
]
