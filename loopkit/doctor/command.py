"""`loopkit doctor`: print a diagnosis and choose the exit code."""

import json
import sys

from loopkit.doctor import Unreadable, diagnose

FINE, FINDINGS, UNREADABLE = 0, 1, 2


def run(data: bytes, as_json: bool) -> int:
    try:
        diagnosis = diagnose(data)
    except Unreadable as error:
        print(f"Cannot read the input. {error}", file=sys.stderr)
        if as_json:
            print(json.dumps({"error": str(error)}))
        return UNREADABLE
    report = json.dumps(diagnosis.to_json(), indent=2) if as_json else str(diagnosis)
    encoding = sys.stdout.encoding or "utf-8"
    print(report.encode(encoding, "backslashreplace").decode(encoding))  # Not every console has every letter.
    return FINDINGS if diagnosis.findings else FINE
