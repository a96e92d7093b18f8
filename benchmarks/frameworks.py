"""Prints the table in docs/gauntlet.md: three frameworks with their default settings, through the gauntlet.

It needs: pip install langchain langchain-anthropic "pydantic-ai-slim[anthropic]"
"""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

AGENTS = {
    "sdk_tool_runner.py": ["anthropic"],
    "langchain_agent.py": ["langchain", "langchain-anthropic", "langgraph"],
    "pydantic_ai_agent.py": ["pydantic-ai-slim"],
}
GAUNTLET = [
    sys.executable,
    "-m",
    "loopkit",
    "gauntlet",
    "--json",
    "--timeout=90",
    '--call=get_tide(port="Brest")',
]


def statuses(agent: str) -> dict[str, str]:
    command = [*GAUNTLET, "--wait=10", "--", sys.executable, str(Path(__file__).with_name("agents") / agent)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if "error" in report:
        sys.exit(f"{agent}: {report['error']}")
    return {each["scenario"]: each["status"].replace("failed", "**failed**") for each in report["scenarios"]}


if __name__ == "__main__":
    columns = [statuses(agent) for agent in AGENTS]
    titles = [", ".join(f"{name} {version(name)}" for name in packages) for packages in AGENTS.values()]
    print(f"| Scenario | {' | '.join(titles)} |\n|---|---|---|---|")
    for scenario in columns[0]:
        row = [column[scenario] for column in columns]
        if set(row) != {"skipped"}:
            print(f"| {scenario} | {' | '.join(row)} |")
