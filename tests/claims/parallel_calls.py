from claims import Claim

PREDICTIONS = {"first": "A 400 that names the second id", "second": "A 200 with the cities right"}

MERGE = {"for result in results:\n    ": "", "[result]}": "results}"}

CLAIMS = [
    Claim("the prose quotes the tool's figures", "weather", "23C and raining.*14C and clear"),
    Claim("one reply holds both calls", "batch", "ToolUseBlock.*Oslo.*ToolUseBlock.*Lima"),
    Claim("the transcript points at the open call", "first-evidence", r"at fault ! no result \S+ \S+ \"Lima"),
    Claim("waits in a row add up", "in-a-row", r"2 results in (?!0\.[01] )"),
    Claim(
        "a batch takes the sum or the longest, for the same tokens",
        "investigate",
        r"One after another: 22 s, ([\d,]+) input.*All at once: 12 s, \1 input",
        moves={"Cities": 6, "Seconds for Oslo": 10},
    ),
    Claim("split results are accepted, with a finding", "modify", r"^end_turn.*messages\.3"),
    Claim("merged results draw none", "modify", r"^end_turn(?!.*messages\.\d)", edits=MERGE),
]
