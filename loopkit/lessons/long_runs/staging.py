"""Made-up input that is large: a build log, and reports that a user pastes into a chat."""

from loopkit.lessons.toolbox import definition

LOG_TOOL = definition("read_log", "Get the log of a build.", build_id="A build id, such as B-12.")


def read_log(build_id: str) -> str:
    steps = [f"Step {number} of build {build_id} passed." for number in range(1, 3000)]
    return "\n".join([*steps, "ERROR: the disk is full."])


def report(number: int) -> str:
    """About 1,000 tokens."""
    return f"Report {number}. " + "The depot opened on time and every van left full. " * 90
